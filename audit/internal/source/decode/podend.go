package decode

import corev1 "k8s.io/api/core/v1"

// podEnd returns the latest time in a Pod's status, in Unix seconds. The conditions count because an evicted Pod's
// containers may have no time of their own.
func podEnd(status *corev1.PodStatus) (end int64) {
	for i := range status.ContainerStatuses {
		if terminated := status.ContainerStatuses[i].State.Terminated; terminated != nil {
			end = max(end, terminated.FinishedAt.Unix())
		}
	}
	for i := range status.Conditions {
		end = max(end, status.Conditions[i].LastTransitionTime.Unix())
	}
	return end
}
