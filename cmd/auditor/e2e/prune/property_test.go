package prune

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"auditor/audit"
	"auditor/internal/testenv/testtools"
	"auditor/report"
)

// protections is the oracle. It knows only a plain list of the namespace, and what the generator meant.
func (c *randomCluster) protections(uid string, cluster map[string]*object) (reasons []string) {
	if slices.ContainsFunc(
		cluster[uid].GetOwnerReferences(),
		func(ref metav1.OwnerReference) bool { return cluster[string(ref.UID)] != nil },
	) {
		reasons = append(reasons, "a live owner")
	}
	if slices.ContainsFunc(c.users[uid], func(user *object) bool { return cluster[string(user.GetUID())] != nil && c.aliveByItself(user) }) {
		reasons = append(reasons, "a user")
	}
	for _, other := range cluster {
		if slices.ContainsFunc(other.GetOwnerReferences(), func(ref metav1.OwnerReference) bool { return string(ref.UID) == uid }) {
			reasons = append(reasons, "a dependent")
			break
		}
	}
	if c.live[uid] {
		reasons = append(reasons, "work to do")
	}
	return reasons
}

func (c *randomCluster) aliveByItself(o *object) bool {
	return c.live[string(o.GetUID())] || slices.Contains([]string{"Deployment", "ReplicaSet", "StatefulSet", "CronJob", "Widget"}, o.GetKind())
}

// collectable reports whether the collector can look up every reference, and finds one dead.
func collectable(o *object, cluster map[string]*object) (dead bool) {
	for _, ref := range o.GetOwnerReferences() {
		if version := path.Base(ref.APIVersion); version != "v1" || ref.Kind == "Gadget" {
			return false
		}
		dead = dead || cluster[string(ref.UID)] == nil
	}
	return dead
}

// atRest lists the namespace once the controllers have done all they will, so that only a prune can remove more.
func (c *randomCluster) atRest() (cluster map[string]*object) {
	testtools.Eventually(c, func() error {
		earlier := cluster
		cluster = c.inventory(c.namespace)
		for _, o := range cluster {
			if collectable(o, cluster) || o.GetDeletionTimestamp() != nil {
				return fmt.Errorf("%s is yet to be collected: %v", label(o), o.GetOwnerReferences())
			}
		}
		if !maps.EqualFunc(earlier, cluster, func(a, b *object) bool { return a.GetResourceVersion() == b.GetResourceVersion() }) {
			return errors.New("the controllers are at work")
		}
		return nil
	})
	return cluster
}

// judge checks one prune against the oracle, and counts what it removed and what it was tempted by.
func (c *randomCluster) judge(r *report.Report, before, after map[string]*object, rules string, counts map[string]int) {
	backups := c.backups()
	for uid, o := range before {
		action, protections := actionOn(r, o), c.protections(uid, before)
		switch {
		case after[uid] != nil && action.Outcome == report.Skipped:
			for _, protection := range protections {
				counts["spared with "+protection]++
			}
		case after[uid] != nil:
		case len(protections) > 0:
			c.Errorf("%s was removed under %s, though it had %q: %v", label(o), rules, protections, action)
		case action.Outcome != report.Deleted && action.Outcome != report.Terminating:
			c.Errorf("%s went by cascade under %s", label(o), rules)
		case !slices.Contains(backups, label(o)):
			c.Errorf("%s has no backup", label(o))
		default:
			counts["removed by "+rules]++
		}
	}
}

func TestNothingLiveIsEverRemoved(t *testing.T) {
	sharedPlane(t)
	counts := map[string]int{}
	for seed := range uint64(sizeFrom(t, "AUDITOR_TEST_CLUSTERS", 2)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			c := newRandomCluster(newSite(t), seed, 80)
			before := c.atRest()
			counts["objects"] += len(before)
			// The last prune takes what only the victims of the one before had kept.
			for _, rules := range [][]audit.PruneRule{nil, {widestRule()}, {widestRule()}} {
				r := c.prune(c.options(rules...))
				after := c.atRest()
				c.judge(r, before, after, []string{"the default rules", "the widest rule"}[len(rules)], counts)
				before = after
			}
		})
	}
	t.Log(counts)
	for _, needed := range []string{
		"removed by the default rules", "removed by the widest rule",
		"spared with a live owner", "spared with a user", "spared with a dependent", "spared with work to do",
	} {
		if counts[needed] == 0 {
			t.Errorf("nothing was %s, so the test proves too little", needed)
		}
	}
}
