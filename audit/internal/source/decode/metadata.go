package decode

import (
	"bytes"

	"google.golang.org/protobuf/encoding/protowire"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"auditor/audit/internal/graph"
)

// The numbers of ObjectMeta's fields in protobuf.
const (
	nameField              protowire.Number = 1
	generateNameField      protowire.Number = 2
	namespaceField         protowire.Number = 3
	uidField               protowire.Number = 5
	resourceVersionField   protowire.Number = 6
	creationTimestampField protowire.Number = 8
	labelsField            protowire.Number = 11
	annotationsField       protowire.Number = 12
	ownerReferencesField   protowire.Number = 13
	managedFieldsField     protowire.Number = 17
)

// metadata is an ObjectMeta whose labels and annotations are in sorted lists, which cost less than its maps.
type metadata struct {
	*metav1.ObjectMeta
	labels, annotations graph.Pairs
}

func metadataOf(meta *metav1.ObjectMeta) metadata {
	return metadata{meta, graph.PairsOf(meta.Labels), graph.PairsOf(meta.Annotations)}
}

// metadataReader decodes ObjectMeta without managedFields. Unlike the generated decoder, it reuses its lists and strings.
type metadataReader struct {
	metadata
	texts cache[string]
	// owner is the latest owner reference, which the next object usually has too.
	owner        metav1.OwnerReference
	encodedOwner []byte
	owners       []metav1.OwnerReference
}

// read fills in an empty ObjectMeta. The lists of the previous one are overwritten.
func (m *metadataReader) read(data []byte, into *metav1.ObjectMeta) error {
	m.metadata = metadata{into, m.labels[:0], m.annotations[:0]}
	for m.OwnerReferences = m.owners[:0]; len(data) > 0; {
		number, value, size := nextField(data)
		if size < 0 {
			return protowire.ParseError(size)
		}
		if err := m.readField(number, value, data[:size]); err != nil {
			return err
		}
		data = data[size:]
	}
	m.owners, m.labels, m.annotations = m.OwnerReferences, inOrder(m.labels), inOrder(m.annotations)
	return nil
}

// inOrder sorts a map's entries, unless the server has, as Kubernetes' own encoders do.
func inOrder(entries graph.Pairs) graph.Pairs {
	for i := 1; i < len(entries); i++ {
		if entries[i-1].Key >= entries[i].Key {
			return graph.PairsOf(entries.Map())
		}
	}
	return entries
}

func (m *metadataReader) readField(number protowire.Number, value, field []byte) error {
	switch number {
	case nameField:
		m.Name = string(value)
	case generateNameField:
		m.GenerateName = cachedText(&m.texts, value)
	case namespaceField:
		m.Namespace = cachedText(&m.texts, value)
	case uidField:
		m.UID = types.UID(value)
	case resourceVersionField:
		m.ResourceVersion = string(value)
	case creationTimestampField:
		return m.CreationTimestamp.Unmarshal(value)
	case labelsField:
		key, text := m.mapEntry(value)
		m.labels = append(m.labels, graph.Pair{Key: key, Value: cachedText(&m.texts, text)})
	case annotationsField:
		key, text := m.mapEntry(value)
		if key == corev1.LastAppliedConfigAnnotation { // Only its presence is read.
			text = nil
		}
		m.annotations = append(m.annotations, graph.Pair{Key: key, Value: string(text)})
	case ownerReferencesField:
		return m.readOwner(value)
	case managedFieldsField:
	default:
		return m.Unmarshal(field)
	}
	return nil
}

func (m *metadataReader) mapEntry(entry []byte) (key string, value []byte) {
	text, value := mapEntry(entry)
	return cachedText(&m.texts, text), value
}

func mapEntry(entry []byte) (key, value []byte) {
	const keyField, valueField = 1, 2
	for number, text, size := nextField(entry); size > 0; number, text, size = nextField(entry) {
		if entry = entry[size:]; number == keyField {
			key = text
		} else if number == valueField {
			value = text
		}
	}
	return key, value
}

func (m *metadataReader) readOwner(encoded []byte) error {
	if !bytes.Equal(encoded, m.encodedOwner) {
		var owner metav1.OwnerReference
		if err := owner.Unmarshal(encoded); err != nil {
			return err
		}
		m.owner, m.encodedOwner = owner, append(m.encodedOwner[:0], encoded...)
	}
	m.OwnerReferences = append(m.OwnerReferences, m.owner)
	return nil
}

// nextField reads a message's first field. The value is nil unless the field is length-delimited, and the size is negative on a fault.
func nextField(message []byte) (number protowire.Number, value []byte, size int) {
	number, kind, tagSize := protowire.ConsumeTag(message)
	switch {
	case tagSize < 0:
		return 0, nil, tagSize
	case kind == protowire.BytesType:
		value, size = protowire.ConsumeBytes(message[tagSize:])
	default:
		size = protowire.ConsumeFieldValue(number, kind, message[tagSize:])
	}
	if size < 0 {
		return 0, nil, size
	}
	return number, value, tagSize + size
}

// eachField visits the values of one length-delimited field. It stops at a fault.
func eachField(message []byte, wanted protowire.Number, visit func([]byte)) {
	for len(message) > 0 {
		number, value, size := nextField(message)
		if size < 0 {
			return
		}
		if number == wanted && value != nil {
			visit(value)
		}
		message = message[size:]
	}
}
