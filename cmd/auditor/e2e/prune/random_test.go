package prune

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// randomCluster fills a namespace, and notes what it meant by each object, for the oracle.
type randomCluster struct {
	*site
	random  *rand.Rand
	objects []*object
	// users holds, by UID, the objects that were made to use that one.
	users map[string][]*object
	// live holds the UIDs of held locks and of Pods that have not finished.
	live map[string]bool
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func newRandomCluster(s *site, seed uint64, size int) *randomCluster {
	c := &randomCluster{site: s, random: rand.New(rand.NewPCG(seed, 5)), users: map[string][]*object{}, live: map[string]bool{}}
	for i := range size {
		name := fmt.Sprintf("o%d-%d", seed, i)
		var used []*object
		// use names an earlier object of one of the kinds, or else one that does not exist.
		use := func(kinds ...string) string {
			targets := slices.DeleteFunc(slices.Clone(c.objects), func(o *object) bool { return !slices.Contains(kinds, o.GetKind()) })
			if len(targets) == 0 {
				return "missing"
			}
			used = append(used, pick(c.random, targets...))
			return used[len(used)-1].GetName()
		}
		text, live := c.passive(name)
		if i > size/3 && c.random.IntN(2) == 0 {
			text, live = c.active(name, use), false
		}
		o := c.create(text)
		if o.GetKind() == "Pod" {
			if live = c.random.IntN(3) > 0; !live { // A finished Pod that the collector has taken is no loss.
				_, _ = c.client(
					o,
				).Patch(
					c.Context(),
					name,
					types.MergePatchType,
					[]byte(`{"status":{"phase":"Failed"}}`),
					metav1.PatchOptions{},
					"status",
				)
			}
		}
		for _, target := range used {
			c.users[string(target.GetUID())] = append(c.users[string(target.GetUID())], o)
		}
		c.objects, c.live[string(o.GetUID())] = append(c.objects, o), live
	}
	return c
}

// owners gives up to two references, good or bad in every way.
func (c *randomCluster) owners() string {
	var references []string
	for range pick(c.random, 0, 1, 1, 1, 2, 2) {
		choices := []string{
			deadReference, deadReference, deadReference, reference("gone.test/v1", "Gadget", "g", deadUID[:35]+"1"),
			reference("apps/v1", "Deployment", "collected", deadUID[:35]+"2"),
		}
		if len(c.objects) > 0 {
			o := pick(c.random, c.objects...)
			retired := o.GroupVersionKind().GroupKind().WithVersion("v1alpha9").GroupVersion().String()
			choices = append(
				choices,
				referenceTo(o),
				reference(retired, o.GetKind(), o.GetName(), string(o.GetUID())),
				pick(
					c.random,
					reference(retired, o.GetKind(), "misnamed", string(o.GetUID())),
					reference(retired, o.GetKind(), o.GetName(), deadUID[:35]+"3"),
				),
			)
		}
		references = append(references, pick(c.random, choices...))
	}
	return ownedBy(slices.Compact(references)...)
}

// passive makes an object that uses no other.
func (c *randomCluster) passive(name string) (text string, live bool) {
	owners := c.owners()
	if c.random.IntN(12) == 0 {
		return lease(name, owners, "elsewhere", time.Now()), true
	}
	return pick(c.random,
		configMap(name, owners), configMap(name, owners), configMap(name, owners), secret(name, owners), secret(name, owners),
		lease(name, owners, "departed", longAgo), manifest("v1", pick(c.random, "ConfigMap", "Endpoints"), name, owners+expiredRecord, ""),
		service(name, owners, pick(c.random, "", "selector: {app: none}")), manifest("v1", "ServiceAccount", name, owners, ""),
		manifest("rbac.authorization.k8s.io/v1", "Role", name, owners, ""),
	), false
}

func (c *randomCluster) podSpec(use func(...string) string) string {
	env := func(entry string) string {
		return "containers: [{name: main, image: example.invalid/app, " + entry + "}]"
	}
	switch c.random.IntN(8) {
	case 0:
		return container + mounting(use("ConfigMap"))
	case 1:
		return container + "volumes: [{name: v, projected: {sources: [{secret: {name: " + use(
			"Secret",
		) + "}}, {configMap: {name: " + use(
			"ConfigMap",
		) + "}}]}}]"
	case 2:
		return env("envFrom: [{configMapRef: {optional: true, name: " + use("ConfigMap") + "}}]")
	case 3:
		return env("env: [{name: A, valueFrom: {secretKeyRef: {key: password, name: " + use("Secret") + "}}}]")
	case 4:
		return env("args: ['--lock=" + use("ConfigMap", "Lease", "Endpoints") + "']")
	case 5:
		return container + "initContainers: [{name: init, image: example.invalid/app, envFrom: [{secretRef: {name: " + use("Secret") + "}}]}]"
	case 6:
		return container + "serviceAccountName: " + use("ServiceAccount")
	}
	return container + "imagePullSecrets: [{name: " + use("Secret") + "}]"
}

// active makes an object that uses others.
func (c *randomCluster) active(name string, use func(...string) string) string {
	const rbac = "rbac.authorization.k8s.io"
	switch owners := c.owners(); c.random.IntN(8) {
	case 0, 1:
		return manifest("v1", "Pod", name, owners, "spec: {"+c.podSpec(use)+"}")
	case 2:
		return manifest("apps/v1", pick(c.random, "Deployment", "ReplicaSet", "StatefulSet"), name, owners, fmt.Sprintf(
			"spec: {replicas: %d, selector: {matchLabels: {app: %s}}, template: {metadata: {labels: {app: %[2]s}}, spec: {%s}}}",
			c.random.IntN(2),
			name,
			c.podSpec(use),
		))
	case 3:
		return manifest("batch/v1", "CronJob", name, owners,
			"spec: {suspend: true, schedule: '@daily', jobTemplate: {spec: {template: {spec: {restartPolicy: Never, "+c.podSpec(use)+"}}}}}")
	case 4:
		return manifest("networking.k8s.io/v1", "Ingress", name, owners,
			"spec: {tls: [{secretName: "+use("Secret")+"}], defaultBackend: {service: {name: "+use("Service")+", port: {number: 80}}}}")
	case 5:
		return manifest(rbac+"/v1", "RoleBinding", name, owners,
			"roleRef: {apiGroup: "+rbac+", kind: Role, name: "+use("Role")+"}, subjects: [{kind: ServiceAccount, name: "+use("ServiceAccount")+"}]")
	case 6:
		return manifest("v1", "ServiceAccount", name, owners, "imagePullSecrets: [{name: "+use("Secret")+"}]")
	default:
		return widget(name, owners, "spec: {inputs: [{from: "+use("ConfigMap", "Secret", "Lease", "Service")+"}]}")
	}
}
