package faultproxy

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// Request is a request in the API's terms.
type Request struct {
	// Verb is "list", "watch", "get", "create", "update", "patch" or "delete". Discovery is a "get" of no resource.
	Verb string
	Path string
	// Resource is "plural.group", or the plural alone in the core group.
	Resource, Namespace, Name string
	Query                     url.Values
	Accept                    string
	// Fault names what was done to it, if anything.
	Fault string
}

// Match selects requests. Every field that is set must match.
type Match struct {
	Verb, Resource, Namespace, Name string
	Path                            *regexp.Regexp
	// Continued selects the pages of a list after its first.
	Continued bool
}

// Rule applies a fault to some of the requests that match.
type Rule struct {
	Match
	// Nth is the first match to break, counting from 1; 0 also means the first.
	Nth int
	// Times is how many matches in a row to break; 0 means all the rest.
	Times int
	Fault Fault
}

func (m Match) matches(r Request) bool {
	is := func(want, got string) bool { return want == "" || want == got }
	return is(m.Verb, r.Verb) && is(m.Resource, r.Resource) && is(m.Namespace, r.Namespace) && is(m.Name, r.Name) &&
		(m.Path == nil || m.Path.MatchString(r.Path)) && (!m.Continued || r.Query.Get("continue") != "")
}

func (r Rule) due(match int) bool {
	first := max(1, r.Nth)
	return match >= first && (r.Times == 0 || match < first+r.Times)
}

var resourcePath = regexp.MustCompile(`^/(?:api|apis/([^/]+))/[^/]+(?:/namespaces/([^/]+))?/([^/]+)(?:/([^/]+))?`)

func describe(r *http.Request) Request {
	request := Request{Verb: strings.ToLower(r.Method), Path: r.URL.Path, Query: r.URL.Query(), Accept: r.Header.Get("Accept")}
	if m := resourcePath.FindStringSubmatch(r.URL.Path); m != nil {
		request.Resource, request.Namespace, request.Name = strings.TrimSuffix(m[3]+"."+m[1], "."), m[2], m[4]
	}
	switch watch := request.Query.Get("watch"); {
	case r.Method == http.MethodPost:
		request.Verb = "create"
	case r.Method == http.MethodPut:
		request.Verb = "update"
	case watch == "true" || watch == "1":
		request.Verb = "watch"
	case r.Method == http.MethodGet && request.Resource != "" && request.Name == "":
		request.Verb = "list"
	}
	return request
}
