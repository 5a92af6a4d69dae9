package decode

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"auditor/audit/internal/graph"
)

// podSpec notes everything that a Pod needs. The volumes named in replaced are overridden by claim templates.
func (r *record) podSpec(spec *corev1.PodSpec, replaced []string) {
	account := spec.ServiceAccountName
	if account == "" {
		account = spec.DeprecatedServiceAccount
	}
	r.use(graph.ServiceAccount, account, "serviceAccountName", true)
	r.use(graph.Service, spec.Subdomain, "subdomain", false)
	r.useIn(graph.PriorityClass, "", spec.PriorityClassName, "priorityClassName", true)
	r.useIn(graph.RuntimeClass, "", ptr.Deref(spec.RuntimeClassName, ""), "runtimeClassName", true)
	for _, pull := range spec.ImagePullSecrets {
		r.use(graph.Secret, pull.Name, "imagePullSecrets", false) // The kubelet only warns if one is missing.
	}
	for _, claim := range spec.ResourceClaims {
		r.use(graph.ResourceClaim, ptr.Deref(claim.ResourceClaimName, ""), "resourceClaims", true)
		r.use(graph.ResourceClaimTemplate, ptr.Deref(claim.ResourceClaimTemplateName, ""), "resourceClaims", true)
	}
	for i := range spec.Volumes {
		if !slices.Contains(replaced, spec.Volumes[i].Name) {
			r.podVolume(&spec.Volumes[i].VolumeSource)
		}
	}
	for i := range spec.InitContainers {
		r.container(&spec.InitContainers[i])
	}
	r.containers(spec.Containers)
	for i := range spec.EphemeralContainers {
		r.container((*corev1.Container)(&spec.EphemeralContainers[i].EphemeralContainerCommon))
	}
}

// containerRecord is what a list of containers adds to a record.
type containerRecord struct {
	first     *corev1.Container
	namespace string
	uses      []graph.Use
	mentions  []graph.Token
	picks     []graph.Pick
}

// containers notes a Pod's containers. It reads a list only once if [siblings] gives it to several objects in a row.
func (r *record) containers(containers []corev1.Container) {
	if len(containers) == 0 {
		return
	}
	last := &r.shared.containers
	if last.first != &containers[0] || last.namespace != r.object.Namespace {
		part := record{object: r.object, shared: r.shared, uses: last.uses[:0], mentions: last.mentions[:0]}
		for i := range containers {
			part.container(&containers[i])
		}
		*last = containerRecord{&containers[0], r.object.Namespace, part.uses, graph.SortTokens(part.mentions), part.clues.Picks}
	}
	for _, use := range last.uses {
		r.add(use)
	}
	r.mentions, r.clues.Picks = append(r.mentions, last.mentions...), append(r.clues.Picks, last.picks...)
	r.sortPicks()
}

func (r *record) container(c *corev1.Container) {
	r.mention(c.Command...)
	r.mention(c.Args...)
	r.containerPicks(c)
	for _, probe := range [...]*corev1.Probe{c.StartupProbe, c.ReadinessProbe, c.LivenessProbe} {
		if probe != nil {
			r.action(c, probe.Exec, probe.HTTPGet, probe.TCPSocket)
		}
	}
	if c.Lifecycle != nil {
		for _, hook := range [...]*corev1.LifecycleHandler{c.Lifecycle.PostStart, c.Lifecycle.PreStop} {
			if hook != nil {
				r.action(c, hook.Exec, hook.HTTPGet, hook.TCPSocket)
			}
		}
	}
	for _, source := range c.EnvFrom {
		if ref := source.ConfigMapRef; ref != nil {
			r.use(graph.ConfigMap, ref.Name, "envFrom", required(ref.Optional))
		}
		if ref := source.SecretRef; ref != nil {
			r.use(graph.Secret, ref.Name, "envFrom", required(ref.Optional))
		}
	}
	for _, variable := range c.Env {
		r.mention(variable.Value)
		if variable.ValueFrom == nil {
			continue
		}
		if ref := variable.ValueFrom.ConfigMapKeyRef; ref != nil {
			r.use(graph.ConfigMap, ref.Name, "env", required(ref.Optional))
		}
		if ref := variable.ValueFrom.SecretKeyRef; ref != nil {
			r.use(graph.Secret, ref.Name, "env", required(ref.Optional))
		}
	}
}

// action notes the words and the selectors of a probe or a hook.
func (r *record) action(c *corev1.Container, exec *corev1.ExecAction, get *corev1.HTTPGetAction, socket *corev1.TCPSocketAction) {
	switch {
	case exec != nil:
		r.mention(exec.Command...)
		r.settingPicks(appendCommand(nil, c.Env, exec.Command))
	case get != nil:
		r.mention(get.Host, get.Path)
		for _, header := range get.HTTPHeaders {
			r.mention(header.Value)
		}
	case socket != nil:
		r.mention(socket.Host)
	}
}

func (r *record) podVolume(v *corev1.VolumeSource) {
	switch {
	case v.ConfigMap != nil:
		r.use(graph.ConfigMap, v.ConfigMap.Name, "volume", required(v.ConfigMap.Optional))
	case v.Secret != nil:
		r.use(graph.Secret, v.Secret.SecretName, "volume", required(v.Secret.Optional))
	case v.PersistentVolumeClaim != nil:
		r.use(graph.Claim, v.PersistentVolumeClaim.ClaimName, "volume", true)
	case v.Ephemeral != nil && v.Ephemeral.VolumeClaimTemplate != nil:
		r.claimTemplate(&v.Ephemeral.VolumeClaimTemplate.ObjectMeta, &v.Ephemeral.VolumeClaimTemplate.Spec)
	case v.Projected != nil:
		for _, source := range v.Projected.Sources {
			if source.ConfigMap != nil {
				r.use(graph.ConfigMap, source.ConfigMap.Name, "projected volume", required(source.ConfigMap.Optional))
			}
			if source.Secret != nil {
				r.use(graph.Secret, source.Secret.Name, "projected volume", required(source.Secret.Optional))
			}
			if bundle := source.ClusterTrustBundle; bundle != nil {
				r.useIn(graph.TrustBundle, "", ptr.Deref(bundle.Name, ""), "projected volume", required(bundle.Optional))
			}
		}
	case v.Glusterfs != nil:
		r.use(graph.Endpoints, v.Glusterfs.EndpointsName, "volume", true)
	case v.AzureFile != nil:
		r.use(graph.Secret, v.AzureFile.SecretName, "volume credentials", true)
	default:
		if ref := driverSecret(v); ref != nil {
			r.use(graph.Secret, ref.Name, "volume credentials", true)
		}
	}
	switch {
	case v.CSI != nil:
		r.useIn(graph.CSIDriver, "", v.CSI.Driver, "volume", false)
		r.mentionValues(v.CSI.VolumeAttributes)
	case v.FlexVolume != nil:
		r.mentionValues(v.FlexVolume.Options)
	case v.NFS != nil:
		r.mention(v.NFS.Server)
	}
}

func driverSecret(v *corev1.VolumeSource) *corev1.LocalObjectReference {
	switch {
	case v.CSI != nil:
		return v.CSI.NodePublishSecretRef
	case v.CephFS != nil:
		return v.CephFS.SecretRef
	case v.Cinder != nil:
		return v.Cinder.SecretRef
	case v.FlexVolume != nil:
		return v.FlexVolume.SecretRef
	case v.ISCSI != nil:
		return v.ISCSI.SecretRef
	case v.RBD != nil:
		return v.RBD.SecretRef
	case v.ScaleIO != nil:
		return v.ScaleIO.SecretRef
	case v.StorageOS != nil:
		return v.StorageOS.SecretRef
	}
	return nil
}

func required(optional *bool) bool { return !ptr.Deref(optional, false) }
