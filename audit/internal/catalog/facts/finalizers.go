package facts

// Finalizer says what a finalizer is for.
type Finalizer struct {
	Names []string `json:"names"`
	// RemovedBy names the controller that should remove it.
	RemovedBy string `json:"removedBy"`
	// Leaks says what removing it by hand would leave behind or destroy.
	Leaks string `json:"leaks"`
	// NeverForce is set where that cannot be made good, so that no command to remove it is offered.
	NeverForce bool `json:"neverForce"`
}

// Finalizer describes a finalizer, in general terms if it is not known.
func (f *Facts) Finalizer(name string) Finalizer {
	for _, finalizer := range f.Finalizers {
		if anyGlob(finalizer.Names, name) {
			return finalizer
		}
	}
	return Finalizer{RemovedBy: "its controller", Leaks: "whatever its controller would have cleaned up, inside the cluster or outside"}
}
