package config

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// Origin is the kind of place that a setting came from.
type Origin int

// The origins, from the weakest to the strongest.
const (
	FromDefault Origin = iota
	FromFile
	FromEnvironment
	FromFlag
)

// Source says where a setting came from.
type Source struct {
	Origin Origin
	// Name is for messages: "--min-age", "AUDITOR_MIN_AGE" or "auditor.yaml:3". A default has its flag's.
	Name string
}

// Sources maps the name of each flag to the source of its value.
type Sources map[string]Source

// Variable names the environment variable for a flag.
func Variable(flag string) string {
	return "AUDITOR_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// Apply fills in each flag that the command line left out: from its variable, unless that is empty, or else
// from the file, which may be nil. It leaves Changed alone, so it can run once to learn --config and again after.
func Apply(flags *pflag.FlagSet, getenv func(string) string, file *File) (Sources, error) {
	sources := Sources{}
	var failure error
	flags.VisitAll(func(flag *pflag.Flag) {
		source, values := choose(flag, getenv, file)
		sources[flag.Name] = source
		if values == nil || failure != nil {
			return
		}
		if err := set(flag.Value, values); err != nil && source.Origin == FromFile {
			failure = fmt.Errorf("%s: %s: %w", source.Name, flag.Name, err)
		} else if err != nil {
			failure = fmt.Errorf("%s: %w", source.Name, err)
		}
	})
	return sources, failure
}

func choose(flag *pflag.Flag, getenv func(string) string, file *File) (Source, []string) {
	if flag.Changed {
		return Source{FromFlag, "--" + flag.Name}, nil
	}
	// cobra adds these two to the flags, and an image may well set AUDITOR_VERSION.
	if flag.Name != "help" && flag.Name != "version" {
		if value := strings.TrimSpace(getenv(Variable(flag.Name))); value != "" {
			return Source{FromEnvironment, Variable(flag.Name)}, []string{value}
		}
	}
	if file != nil {
		if s, ok := file.settings[flag.Name]; ok {
			return Source{FromFile, s.source}, s.values
		}
	}
	return Source{FromDefault, "--" + flag.Name}, nil
}

func set(value pflag.Value, texts []string) error {
	if list, ok := value.(pflag.SliceValue); ok {
		// The entries of an array, such as paths, may hold commas.
		if value.Type() != "stringArray" {
			texts = splitList(strings.Join(texts, ","))
		}
		return list.Replace(texts)
	}
	if len(texts) > 1 {
		return errors.New("takes one value, not a list")
	}
	if value.Type() == "bool" {
		on, err := parseBool(texts[0])
		if err != nil {
			return err
		}
		return value.Set(strconv.FormatBool(on))
	}
	err := value.Set(texts[0])
	if _, ok := errors.AsType[*strconv.NumError](err); ok {
		return fmt.Errorf("%q is not a number that fits here: write digits alone, as in 100", texts[0])
	}
	return err
}

func splitList(text string) []string {
	var list []string
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			list = append(list, item)
		}
	}
	return list
}

func parseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither true nor false", text)
}
