package prune

// GuardNames lists every guard.
func GuardNames() []string {
	var names []string
	for _, guard := range guards {
		names = append(names, guard.name)
	}
	return names
}

// ObjectionID is the key of [Rules.Objections].
var ObjectionID = objectionID
