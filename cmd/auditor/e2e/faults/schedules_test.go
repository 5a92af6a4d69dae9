package faults_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/internal/testenv/faultproxy"
)

// scheduleTimeout leaves a loaded machine time to store a run that has used up its time for reading.
const scheduleTimeout = 90 * time.Second

// TestCoreSchedules mixes faults at random. AUDITOR_TEST_SCHEDULES sets how many runs there are.
func TestCoreSchedules(t *testing.T) {
	t.Parallel()
	count, err := strconv.ParseUint(cmp.Or(os.Getenv("AUDITOR_TEST_SCHEDULES"), "9"), 10, 32)
	if err != nil {
		t.Fatal(err)
	}
	c := sharedCases(t)
	traces := map[bool][]faultproxy.Request{
		false: c.run(t, ample, nil).proxy.Requests(),
		true:  c.run(t, ample, nil, pruning...).proxy.Requests(),
	}
	var mutex sync.Mutex
	var slowest time.Duration
	tally := map[string]int{}
	t.Cleanup(func() {
		t.Logf("%v; the slowest took %s of %s", tally, slowest.Round(100*time.Millisecond), scheduleTimeout)
	})
	for seed := range count {
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			t.Parallel()
			prunes, args := seed%3 == 0, impatient
			if prunes {
				args = slices.Concat(args, pruning)
			}
			if seed%5 == 4 {
				args = slices.Concat(args, dynamic)
			}
			rules := schedule(rand.New(rand.NewPCG(seed, 7)), traces[prunes])
			defer func() {
				if t.Failed() {
					t.Logf("the schedule: %v %+v", args, rules)
				}
			}()
			o := c.run(t, scheduleTimeout, rules, args...)
			if o.report == nil && o.answeredLists() > 1 { // The first is for the cluster's identity.
				t.Errorf("it gave up on %d good lists: %s", o.answeredLists(), o.Stderr)
			}
			mutex.Lock()
			defer mutex.Unlock()
			slowest = max(slowest, o.took)
			tally[fmt.Sprint("exit ", o.Code)]++
			tally["faulted requests"] += len(o.proxy.Faulted()) - o.proxy.Count(deletes)
			if prunes {
				tally[fmt.Sprintf("prunes with exit %d, deleting %t", o.Code, o.proxy.Count(deletes) > 0)]++
			}
		})
	}
}

// answeredLists counts the kinds whose every list was left alone.
func (o outcome) answeredLists() int {
	spared := map[string]bool{}
	for _, r := range o.proxy.Requests() {
		if so, seen := spared[r.Resource]; r.Verb == "list" {
			spared[r.Resource] = r.Fault == "" && (so || !seen)
		}
	}
	maps.DeleteFunc(spared, func(_ string, so bool) bool { return !so })
	return len(spared)
}

// schedule draws one to four rules. Each starts at a request of a fault-free run, so that nearly all of them fire.
func schedule(random *rand.Rand, trace []faultproxy.Request) []faultproxy.Rule {
	if end := slices.IndexFunc(trace, func(r faultproxy.Request) bool { return r.Verb == "delete" }); end >= 0 {
		trace = trace[:end]
	}
	// Concurrent lists arrive in any order, and a seed must always mean the same.
	trace = slices.SortedStableFunc(slices.Values(trace), func(a, b faultproxy.Request) int { return cmp.Compare(subject(a), subject(b)) })
	var discoveries, firstLists, laterLists, pages []faultproxy.Rule
	seen, listed := map[string]int{}, map[string]bool{}
	for _, r := range trace {
		seen[subject(r)]++
		rule := faultproxy.Rule{Match: lists(r.Resource), Nth: seen[subject(r)]}
		switch {
		case r.Verb != "list":
			rule.Match = faultproxy.Match{Path: regexp.MustCompile("^" + regexp.QuoteMeta(r.Path) + "$")}
			discoveries = append(discoveries, rule)
		case r.Query.Has("continue"):
			pages = append(pages, rule)
		case listed[r.Resource]:
			laterLists = append(laterLists, rule)
		default:
			firstLists, listed[r.Resource] = append(firstLists, rule), true
		}
	}
	// Most kinds are empty. The ones that are read again are those that verdicts hang on.
	telling := slices.DeleteFunc(slices.Clone(firstLists), func(rule faultproxy.Rule) bool { return seen[rule.Resource] == 1 })
	rules := make([]faultproxy.Rule, 1+random.IntN(4))
	for i := range rules {
		rules[i] = pick(
			random,
			pick(random, [][]faultproxy.Rule{discoveries, firstLists, telling, telling, laterLists, laterLists, laterLists, pages}),
		)
		breakWith(random, &rules[i])
	}
	return rules
}

func subject(r faultproxy.Request) string { return cmp.Or(r.Resource, r.Path) }

func breakWith(random *rand.Rand, rule *faultproxy.Rule) {
	fraction := random.Float64()
	rule.Times = pick(random, []int{1, 1, 2, 3, 0, 0})
	rule.Fault = pick(random, []faultproxy.Fault{
		faultproxy.TooManyRequests(0),
		faultproxy.TooManyRequests(1),
		faultproxy.InternalError(),
		faultproxy.Forbidden(),
		faultproxy.Expired(),
		faultproxy.Cut(fraction),
		faultproxy.Truncate(fraction),
		faultproxy.Stall(fraction * float64(random.IntN(2))),
		// What a dead APIService and a removed CRD answer.
		faultproxy.Status(
			apierrors.NewServiceUnavailable("service unavailable"),
		),
		faultproxy.Status(apierrors.NewNotFound(schema.GroupResource{}, "")),
	})
	switch length := time.Duration(fraction * float64(4*time.Second)); random.IntN(16) {
	case 0:
		rule.Fault, rule.Times = faultproxy.Refuse(length), 1
	case 1:
		rule.Fault, rule.Times = faultproxy.Reset(length), 1
	case 2: // The whole server fails from some list on.
		rule.Match, rule.Nth, rule.Times = lists(""), 1+random.IntN(100), 20*rule.Times
	}
}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }
