package sinks

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

// A value is gzipped and cut into chunks. The first is in the key's head, and each of the others in a part that is
// named after the write. Parts are made first and never change, so replacing the head switches the whole value.
const (
	configMapFormat = "1"

	labelOwn       = "auditor/own"
	labelStore     = "auditor/store"
	labelRole      = "auditor/role"
	labelManagedBy = "app.kubernetes.io/managed-by"

	roleHead = "head"
	rolePart = "part"

	annotationFormat = "auditor/format"
	annotationKey    = "auditor/key"
	annotationWrite  = "auditor/write"
	annotationChunks = "auditor/chunks"

	chunkField = "value.gz"
	// chunkSize stays within a ConfigMap's 1 MiB.
	chunkSize = 1000 << 10
	// maxChunks keeps one value from crowding etcd.
	maxChunks = 64

	ownerlessStore = "default"
)

// write is one state of a key.
type write struct {
	id     string
	chunks int
}

// storeID is the label that keeps apart the stores of one namespace.
func storeID(owner string) string {
	switch {
	case owner == "":
		return ownerlessStore
	case owner == ownerlessStore || len(validation.IsValidLabelValue(owner)) > 0:
		return "owner_" + checksum([]byte(owner))[:32] // No ConfigMap's name has an underscore.
	}
	return owner
}

func (c *configMaps) headName(key string) string {
	return "auditor-" + checksum([]byte(c.id + "/" + key))[:32]
}

func (c *configMaps) partName(key string, w write, index int) string {
	return fmt.Sprintf("%s-%s-%d", c.headName(key), w.id, index)
}

// object builds the ConfigMap for one chunk: the head if index is 0, else a part.
func (c *configMaps) object(key string, w write, index int, chunk []byte, owners []metav1.OwnerReference) *corev1.ConfigMap {
	object := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{
			Name:            c.headName(key),
			OwnerReferences: owners,
			Labels:          map[string]string{labelOwn: "true", labelManagedBy: "auditor", labelStore: c.id, labelRole: roleHead},
			Annotations: map[string]string{
				annotationFormat: configMapFormat,
				annotationKey:    key,
				annotationWrite:  w.id,
				annotationChunks: strconv.Itoa(w.chunks),
			},
		},
		BinaryData: map[string][]byte{chunkField: chunk},
	}
	if index > 0 {
		object.Name, object.Labels[labelRole], object.Immutable = c.partName(key, w, index), rolePart, new(true)
	}
	return object
}

// parseHead refuses whatever this release did not write, so that it is neither misread nor overwritten.
func parseHead(head *corev1.ConfigMap, key string) (write, error) {
	notes := head.Annotations
	chunks, err := strconv.Atoi(notes[annotationChunks])
	switch format := notes[annotationFormat]; {
	case format != "" && format != configMapFormat:
		return write{}, fmt.Errorf("ConfigMap %s has format %q, and this release reads format %s: upgrade auditor",
			head.Name, format, configMapFormat)
	case format == "" || notes[annotationKey] != key || notes[annotationWrite] == "" || err != nil || chunks < 1 || chunks > maxChunks:
		return write{}, fmt.Errorf("ConfigMap %s is damaged, or was not written by auditor", head.Name)
	}
	return write{id: notes[annotationWrite], chunks: chunks}, nil
}

func pack(write func(io.Writer) error) ([][]byte, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	if err := errors.Join(write(zipper), zipper.Close()); err != nil {
		return nil, err
	}
	if packed.Len() > maxChunks*chunkSize {
		return nil, fmt.Errorf("%d MiB after compression is too much for ConfigMaps: use a directory or S3", packed.Len()>>20)
	}
	return slices.Collect(slices.Chunk(packed.Bytes(), chunkSize)), nil
}

// unpack relies on gzip's own checksum to notice damage.
func unpack(packed []byte, read func(io.Reader) error) (damage, verdict error) {
	unzipper, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return err, nil
	}
	return readThrough(unzipper, read)
}
