package cause

// sets joins keys into groups that only ever grow. Each group is known by one of its keys.
type sets map[string]string

func (s sets) find(key string) string {
	for {
		parent, joined := s[key]
		if !joined {
			return key
		}
		if grandparent, found := s[parent]; found {
			s[key] = grandparent
		}
		key = parent
	}
}

func (s sets) join(a, b string) {
	if a, b = s.find(a), s.find(b); a != b {
		s[max(a, b)] = min(a, b)
	}
}
