package plaintext

import (
	"regexp"
	"strconv"
	"strings"
)

var yamlLine = regexp.MustCompile(`^yaml: line (\d+): `)

// yamlProblems rewords the YAML library's errors, some of which quote their input.
var yamlProblems = []struct{ sign, problem string }{
	{"unknown anchor", "an alias has no anchor (put quotes around a value that starts with *)"},
	{"alphabetic or numeric", "an alias or anchor has no name (put quotes around a value that starts with * or &)"},
	{"exceeded max depth", "it is nested more than 10,000 levels deep"},
	{"unexpected end of stream", "a quote is never closed, or the file is cut short"},
	{"unexpected document indicator", "a quote is never closed"},
	{"tab character", "a line is indented with a tab (use spaces)"},
	{"cannot start any token", "a line is indented with a tab, or a value that starts with @, % or ` lacks quotes"},
	{"mapping values are not allowed", `the indentation is wrong, or a value that holds ": " lacks quotes`},
	{"could not find expected ':'", `a key lacks its ":", or the file is cut short`},
	{"expected ',' or", "a comma or a closing bracket is missing"},
	{"expected key", "the indentation or the quoting is wrong in the block that starts here"},
	{"expected '-'", "the indentation is wrong in the list that starts here"},
	{"escape", `a backslash in double quotes starts no valid escape (use single quotes)`},
	{"control characters", "it holds control characters, and may not be text"},
}

// pastedProblems are likelier causes than the library's, and hard to see.
var pastedProblems = []struct {
	sign    *regexp.Regexp
	problem string
}{
	{regexp.MustCompile("(?m)^```"), "remove the Markdown fence (```) around it"},
	{regexp.MustCompile(`(?m)^[ -]*([\w./-]+:)?\x{a0}`), "a no-break space stands where a plain one must"},
	{regexp.MustCompile(`(?m)^//`), `a comment starts with "#", not "//"`},
}

// YAMLFault explains a parse error of go.yaml.in/yaml/v3 without quoting the input, which may hold a secret.
// The line is near the fault, or 1 if the library gives none.
func YAMLFault(err error, text []byte) (line int, problem string) {
	line = 1
	if match := yamlLine.FindStringSubmatch(err.Error()); match != nil {
		line, _ = strconv.Atoi(match[1]) // The library wrote it from an int.
	}
	for _, known := range pastedProblems {
		if known.sign.Match(text) {
			return line, "invalid YAML: " + known.problem
		}
	}
	for _, known := range yamlProblems {
		if strings.Contains(err.Error(), known.sign) {
			return line, "invalid YAML: " + known.problem
		}
	}
	return line, "invalid YAML"
}
