// Package decode reduces Kubernetes objects, in any encoding, to compact records.
// No Secret value, and no annotation value that a check does not read, gets past it.
package decode

import (
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"auditor/audit/internal/catalog/facts"
	"auditor/audit/internal/graph"
)

// Decoder makes records that share their repeated parts. It is not safe for concurrent use.
type Decoder struct {
	fields   Fields
	marks    []string
	shared   interner
	siblings siblings
	record   record
	scanner  scanner
	// traits holds those of the object being decoded, until they are shared.
	traits     graph.Traits
	readings   map[*graph.Resource]*facts.Reading
	ruleFields map[*graph.Resource]*ruleFields
}

// Fields says what a decoder keeps beyond the metadata, and the fields of the built-in kinds that have a Go type.
type Fields struct {
	// Readers holds the other kinds that are read field by field. Of the rest, only the words are kept.
	Readers map[schema.GroupKind]Reader
	// Annotations holds the annotations whose values are kept.
	Annotations map[string]bool
	// Rules is nil if there are none.
	Rules Rules
	// Facts holds the entries that declare references, and judge kinds. It may be nil.
	Facts *facts.Facts
}

// New returns a decoder that keeps the given fields.
func New(fields Fields) *Decoder {
	return &Decoder{
		fields: fields, marks: marksOf(fields.Facts),
		readings: map[*graph.Resource]*facts.Reading{}, ruleFields: map[*graph.Resource]*ruleFields{},
	}
}

// HasProtobuf reports whether [Decoder.Protobuf] can read the body of a kind at a version.
func HasProtobuf(r *graph.Resource, version string) bool {
	reader, typed := typedKinds[r.GroupKind]
	return typed && reader.version == version
}

// Metadata decodes a PartialObjectMetadata from protobuf.
func (d *Decoder) Metadata(r *graph.Resource, data []byte) (*graph.Object, error) {
	return d.protobuf(r, metadataOnly, data)
}

// Protobuf decodes a whole object of a kind for which [HasProtobuf] holds.
func (d *Decoder) Protobuf(r *graph.Resource, data []byte) (*graph.Object, error) {
	return d.protobuf(r, typedKinds[r.GroupKind], data)
}

func (d *Decoder) protobuf(r *graph.Resource, reader typedKind, data []byte) (*graph.Object, error) {
	object, meta, err := d.siblings.unmarshal(reader, data)
	if d.siblings.newContainers { // They are in the same memory as the last.
		d.shared.containers.first = nil
	}
	if err != nil {
		return nil, err
	}
	if meta.DeletionTimestamp != nil || d.wantsChanges() { // Only then are managedFields needed.
		meta.ManagedFields = managedFieldsOnWire(data)
	}
	d.begin(r, meta)
	d.readManagersOnWire(data)
	if reader.reduce != nil {
		reader.reduce(&d.record, object)
	}
	if err := d.declare(reader.reduce != nil, fromProtobuf(reader, data)); err != nil {
		return nil, err
	}
	return d.withRulesOnWire(d.finish(reader.reduce != nil), reader, data)
}

// JSON decodes a whole object that is encoded at the given version.
func (d *Decoder) JSON(r *graph.Resource, version string, data []byte) (*graph.Object, error) {
	forRules := func(f *ruleFields) (map[string]any, error) { return f.fromJSON(data) }
	reader, typed := typedKinds[r.GroupKind]
	if !typed {
		if d.fields.Readers[r.GroupKind] == nil && d.reading(r) == nil {
			o, err := d.onlyWords(r, data)
			if err != nil {
				return nil, err
			}
			if o.Deletion == nil || hasClues(r) { // The scanner has no outline of other kinds, which a stuck deletion needs.
				return d.withRules(o, version, forRules)
			}
		}
		var content map[string]any
		if err := unmarshal(data, &content); err != nil {
			return nil, err
		}
		return d.Unstructured(r, version, content)
	}
	object := reader.blank()
	if err := unmarshal(data, object); err != nil {
		return nil, err
	}
	d.begin(r, metadataOf(metaOf(object)))
	reader.reduce(&d.record, object)
	if err := d.declare(true, fromJSON(data)); err != nil {
		return nil, err
	}
	if reader.version != version && r.CanName() { // Its references may be in fields that our version lacks.
		var content map[string]any
		if err := unmarshal(data, &content); err != nil {
			return nil, err
		}
		d.record.mentionBody(content)
	}
	return d.withRules(d.finish(true), version, forRules)
}

// Unstructured decodes a whole object as the dynamic client gives it.
func (d *Decoder) Unstructured(r *graph.Resource, version string, content map[string]any) (*graph.Object, error) {
	if _, typed := typedKinds[r.GroupKind]; typed {
		data, err := json.Marshal(content)
		if err != nil {
			return nil, err
		}
		return d.JSON(r, version, data)
	}
	var meta metav1.ObjectMeta
	if err := convert(content["metadata"], &meta); err != nil {
		return nil, fmt.Errorf("metadata: %w", err)
	}
	d.begin(r, metadataOf(&meta))
	d.record.statusWritten = statusWritten(meta.ManagedFields)
	if d.traits.Deletion != nil || d.fields.Readers[r.GroupKind] == nil && hasClues(r) {
		d.record.readOutline(outlineOf(d.scanner.outline[:0], content))
	}
	if reduce, known := d.fields.Readers[r.GroupKind]; known {
		if err := reduce(&d.record, content); err != nil {
			return nil, err
		}
	} else if r.CanName() {
		d.record.mentionBody(content)
	}
	whole := func() (map[string]any, error) { return content, nil }
	if err := d.declare(true, whole); err != nil {
		return nil, err
	}
	return d.withRules(d.finish(true), version, func(*ruleFields) (map[string]any, error) { return content, nil })
}

// convert reads part of an unstructured object into a struct.
func convert[T any](from any, to *T) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return describe(json.Unmarshal(data, to))
}
