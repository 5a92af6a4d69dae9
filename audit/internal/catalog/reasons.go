package catalog

// Reasons lists the reason codes that the named check gives.
func (c *Catalog) Reasons(name string) (codes []string) {
	for _, check := range c.Checks {
		if check.Name == name {
			for _, reason := range check.Reasons {
				codes = append(codes, reason.Code)
			}
		}
	}
	return codes
}
