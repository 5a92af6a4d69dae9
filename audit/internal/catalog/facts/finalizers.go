package facts

// Finalizer says what a finalizer is for.
type Finalizer struct {
	Origin `yaml:"-"`
	Names  []string `yaml:"names"`
	// RemovedBy names the controller that should remove it.
	RemovedBy string `yaml:"removedBy"`
	// Leaks says what removing it by hand would leave behind or destroy.
	Leaks string `yaml:"leaks"`
	// NeverForce is set where that cannot be made good, so that no command to remove it is offered.
	NeverForce bool `yaml:"neverForce,omitempty"`
}

func (f *Finalizer) prepare() *fault {
	if len(f.Names) == 0 || f.RemovedBy == "" || f.Leaks == "" {
		return faultf("", "a finalizer needs names, removedBy and leaks")
	}
	return nil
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
