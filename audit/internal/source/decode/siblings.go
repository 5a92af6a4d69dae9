package decode

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"
	"sync"

	"google.golang.org/protobuf/encoding/protowire"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"auditor/audit/internal/source/wire"
)

// The numbers in protobuf of a PodSpec's containers, and of a ConfigMap's data.
const containersField, dataField protowire.Number = 2, 2

// siblings decodes one object after another into the same memory. It decodes the containers of a row of Pods, or of
// revisions, once: they are most of the work, and once images and mounts are dropped they seldom differ from the last object's.
type siblings struct {
	encoded, scratch []byte
	containers       []corev1.Container
	// newContainers is set if the latest object's were decoded, and not taken over.
	newContainers bool
	object        message
	volumes       []corev1.Volume
	metadata      metadataReader
}

// split gives a message without the field that is read apart, and says which fields lead to the message that has it.
type split struct {
	rest *wire.Filter
	path []protowire.Number
}

func splitOf[T, Holder any](field string, path ...protowire.Number) func() split {
	return sync.OnceValue(func() split {
		return split{wire.NewFilter(reflect.TypeFor[T](), unwanted.And(reflect.TypeFor[Holder](), field)), path}
	})
}

var (
	podSplit        = splitOf[corev1.Pod, corev1.PodSpec]("Containers", 2)
	replicaSetSplit = splitOf[appsv1.ReplicaSet, corev1.PodSpec]("Containers", 2, 3, 2)
	deploymentSplit = splitOf[appsv1.Deployment, corev1.PodSpec]("Containers", 2, 3, 2)
	configMapSplit  = splitOf[corev1.ConfigMap, corev1.ConfigMap]("Data")

	onlyContainers = sync.OnceValue(func() *wire.Filter {
		spec, others := reflect.TypeFor[corev1.PodSpec](), []string{}
		for field := range spec.Fields() {
			if field.Name != "Containers" {
				others = append(others, field.Name)
			}
		}
		return wire.NewFilter(spec, unwanted.And(spec, others...))
	})
)

// unmarshal decodes what is wanted of an object. The results are valid until the next call. Containers must not be changed.
func (s *siblings) unmarshal(reader typedKind, data []byte) (message, metadata, error) {
	s.object, s.newContainers = reader.reuse(s.object), false
	number, encoded, size := nextField(data)
	if number != metadataField || encoded == nil { // Kubernetes' own encoders write it first.
		err := s.object.Unmarshal(data)
		return s.object, metadataOf(metaOf(s.object)), err
	}
	err := s.metadata.read(encoded, metaOf(s.object))
	if data = data[size:]; err != nil {
		return nil, metadata{}, err
	}
	switch object := s.object.(type) {
	case *corev1.Pod:
		err = s.readWorkload(podSplit(), &object.Spec, data)
	case *appsv1.ReplicaSet:
		err = s.readWorkload(replicaSetSplit(), &object.Spec.Template.Spec, data)
	case *appsv1.Deployment:
		err = s.readWorkload(deploymentSplit(), &object.Spec.Template.Spec, data)
	case *corev1.ConfigMap:
		err = s.read(configMapSplit().rest, data)
		object.Data = borrowData(data)
	default:
		err = s.read(reader.filter(), data)
	}
	return s.object, s.metadata.metadata, err
}

func (s *siblings) read(filter *wire.Filter, data []byte) (err error) {
	if s.scratch, err = filter.Append(s.scratch[:0], data); err != nil {
		return err
	}
	return s.object.Unmarshal(s.scratch)
}

func (s *siblings) readWorkload(split split, spec *corev1.PodSpec, data []byte) (err error) {
	spec.Volumes = s.volumes[:0]
	if err := s.read(split.rest, data); err != nil {
		return err
	}
	for _, number := range split.path {
		holder := data
		data = nil
		eachField(holder, number, func(value []byte) { data = value })
	}
	if s.scratch, err = onlyContainers().Append(s.scratch[:0], data); err == nil && !bytes.Equal(s.scratch, s.encoded) {
		s.encoded, s.scratch = s.scratch, s.encoded
		if err = s.readContainers(); err != nil {
			s.encoded, s.containers = nil, nil
		}
	}
	spec.Containers, s.volumes = s.containers, spec.Volumes
	return err
}

func (s *siblings) readContainers() (err error) {
	s.containers, s.newContainers = s.containers[:0], true
	eachField(s.encoded, containersField, func(encoded []byte) {
		s.containers = slices.Grow(s.containers, 1)[:len(s.containers)+1]
		c := &s.containers[len(s.containers)-1]
		*c = corev1.Container{Command: c.Command[:0], Args: c.Args[:0], Ports: c.Ports[:0], EnvFrom: c.EnvFrom[:0], Env: c.Env[:0]}
		err = cmp.Or(err, c.Unmarshal(encoded))
	})
	return err
}

// borrowData returns a ConfigMap's data without copying the values, which are much of what a cluster holds.
func borrowData(configMap []byte) map[string]string {
	data := map[string]string{}
	eachField(configMap, dataField, func(entry []byte) {
		key, value := mapEntry(entry)
		data[string(key)] = borrow(value)
	})
	return data
}
