package decode

import (
	"reflect"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/graph"
	"auditor/audit/internal/source/wire"
)

// typedKinds lists the built-in kinds that are read field by field. One function serves protobuf and JSON alike.
var typedKinds = map[schema.GroupKind]typedKind{
	graph.Pod:                   typed("v1", pod),
	graph.PodTemplate:           typed("v1", podTemplate),
	graph.ReplicationController: typed("v1", replicationController),
	graph.Deployment:            typed("v1", deployment),
	graph.ReplicaSet:            typed("v1", replicaSet),
	graph.StatefulSet:           typed("v1", statefulSet),
	graph.DaemonSet:             typed("v1", daemonSet),
	graph.Job:                   typed("v1", job),
	graph.CronJob:               typed("v1", cronJob),
	graph.Autoscaler:            typed("v2", autoscaler),
	graph.DisruptionBudget:      typed("v1", disruptionBudget),
	graph.PriorityClass:         typed("v1", priorityClass),
	graph.ConfigMap:             typed("v1", configMap),
	graph.Secret:                typed("v1", secret),
	graph.Endpoints:             typed("v1", endpoints),
	graph.EndpointSlice:         typed("v1", endpointSlice),
	graph.Lease:                 typed("v1", lease),
	graph.Namespace:             typed("v1", namespace),
	graph.Service:               typed("v1", service),
	graph.Ingress:               typed("v1", ingress),
	graph.NetworkPolicy:         typed("v1", networkPolicy),
	graph.MutatingWebhooks:      typed("v1", mutatingWebhooks),
	graph.ValidatingWebhooks:    typed("v1", validatingWebhooks),
	graph.Claim:                 typed("v1", claim),
	graph.Volume:                typed("v1", volume),
	graph.StorageClass:          typed("v1", storageClass),
	graph.VolumeAttachment:      typed("v1", volumeAttachment),
	graph.ServiceAccount:        typed("v1", serviceAccount),
	graph.Role:                  typed("v1", role),
	graph.ClusterRole:           typed("v1", clusterRole),
	graph.RoleBinding:           typed("v1", roleBinding),
	graph.ClusterRoleBinding:    typed("v1", clusterRoleBinding),
}

var metadataOnly = typed[metav1.PartialObjectMetadata]("v1", nil)

// unwanted lists the bulky fields that nothing reads. They are skipped on the wire, before they cost an allocation.
var unwanted = wire.Unwanted{
	reflect.TypeFor[metav1.ObjectMeta](): {"ManagedFields"},
	reflect.TypeFor[corev1.Container](): {
		"Name", "Image", "Resources", "VolumeMounts", "SecurityContext",
		"TerminationMessagePath", "TerminationMessagePolicy", "ImagePullPolicy",
	},
	reflect.TypeFor[corev1.HTTPGetAction](): {"Port", "Scheme"},
	reflect.TypeFor[corev1.PodSpec](): {
		"Affinity", "Tolerations", "SecurityContext", "TopologySpreadConstraints", "RestartPolicy", "DNSPolicy", "SchedulerName",
		"TerminationGracePeriodSeconds", "EnableServiceLinks", "PreemptionPolicy", "Priority",
	},
	reflect.TypeFor[corev1.PodStatus]():  {"InitContainerStatuses", "QOSClass", "HostIP", "HostIPs", "PodIP", "PodIPs"},
	reflect.TypeFor[appsv1.Deployment](): {"Status"},
	reflect.TypeFor[appsv1.ReplicaSet](): {"Status"},

	// Of these, only the times are read.
	reflect.TypeFor[corev1.PodCondition]():   {"Type", "Status", "LastProbeTime", "Reason", "Message"},
	reflect.TypeFor[corev1.ContainerState](): {"Waiting", "Running"},
	reflect.TypeFor[corev1.ContainerStatus](): {
		"Name", "LastTerminationState", "Image", "ImageID", "ContainerID", "Started", "AllocatedResources", "Resources", "VolumeMounts", "User",
	},

	reflect.TypeFor[admissionv1.WebhookClientConfig](): {"CABundle"},
}

// message is a generated Kubernetes type.
type message interface {
	metav1.ObjectMetaAccessor
	Unmarshal([]byte) error
}

type typedKind struct {
	version string
	blank   func() message
	// reuse is blank, but empties the given message instead if that is of this kind.
	reuse  func(message) message
	filter func() *wire.Filter
	reduce func(*record, message)
}

func typed[T any, P interface {
	*T
	message
}](version string, reduce func(*record, P)) typedKind {
	kind := typedKind{
		version: version,
		blank:   func() message { return P(new(T)) },
		reuse: func(used message) message {
			if object, same := used.(P); same {
				*object = *new(T)
				return object
			}
			return P(new(T))
		},
		filter: sync.OnceValue(func() *wire.Filter { return wire.NewFilter(reflect.TypeFor[T](), unwanted) }),
	}
	if reduce != nil {
		kind.reduce = func(r *record, m message) { reduce(r, m.(P)) }
	}
	return kind
}

func metaOf(m message) *metav1.ObjectMeta { return m.GetObjectMeta().(*metav1.ObjectMeta) }
