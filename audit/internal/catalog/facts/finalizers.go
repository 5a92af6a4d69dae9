package facts

// Finalizer says what a finalizer is for.
type Finalizer struct {
	Origin `yaml:"-"`
	Names  []string `yaml:"names"`
	// RemovedBy names the controller that should remove it, and RunsAs the workloads that it usually is.
	RemovedBy string   `yaml:"removedBy"`
	RunsAs    []string `yaml:"runsAs,omitempty"`
	// Leaks says what removing it by hand would leave behind or destroy.
	Leaks string `yaml:"leaks"`
	// NeverForce is set where that cannot be made good, so that no command to remove it is offered.
	NeverForce bool `yaml:"neverForce,omitempty"`
	// Guards is set if its controller deletes nothing else: it only waits, or keeps count.
	Guards bool `yaml:"guards,omitempty"`

	// WaitsForUsers lists the kinds that hold it for as long as they name its object.
	WaitsForUsers []string `yaml:"waitsForUsers,omitempty"`
	// Needs lists the kinds without which its controller cannot finish, where the object names one.
	Needs []string `yaml:"needs,omitempty"`
	// Drains is set if its controller first evicts the Pods of the object's Node, except those with an annotation in PinnedBy.
	Drains   bool     `yaml:"drains,omitempty"`
	PinnedBy []string `yaml:"pinnedBy,omitempty"`
	// Releases lists the kinds from which its controller takes the object's owner references, so that they outlive it.
	Releases []string `yaml:"releases,omitempty"`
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
