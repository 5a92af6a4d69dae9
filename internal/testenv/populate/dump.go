package populate

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Dump streams the cluster as `kubectl get -o json` prints a List. It lacks the fields that a server would default.
func (c Cluster) Dump(w io.Writer) (Result, error) {
	d := &dumper{out: bufio.NewWriterSize(w, 1<<20), rng: rand.New(rand.NewPCG(^c.Seed, 0))}
	d.write("{\n    \"apiVersion\": \"v1\",\n    \"items\": [")
	for i := range definitions {
		if _, err := d.create(definition(i)); err != nil {
			return Result{}, err
		}
	}
	for i := range c.namespaces() {
		if err := c.fillNamespace(i, d.create); err != nil {
			return Result{}, err
		}
	}
	d.write("\n    ],\n    \"kind\": \"List\",\n    \"metadata\": {\n        \"resourceVersion\": \"\"\n    }\n}\n")
	return Result{Objects: d.count, Faults: c.Faults()}, d.out.Flush()
}

// DumpFile is [Cluster.Dump] to a file, which appears only once it is whole.
func (c Cluster) DumpFile(path string) (Result, error) {
	file, err := os.Create(path + ".part")
	if err != nil {
		return Result{}, err
	}
	result, err := c.Dump(file)
	if err = errors.Join(err, file.Close()); err != nil {
		return Result{}, errors.Join(err, os.Remove(file.Name()))
	}
	return result, os.Rename(file.Name(), path)
}

type dumper struct {
	out   *bufio.Writer
	rng   *rand.Rand
	count int
}

// write leaves its error in the buffer, which returns it from every later call.
func (d *dumper) write(text string) { _, _ = d.out.WriteString(text) }

var firstCreated = time.Date(2025, 6, 1, 0, 0, 0, 0, time.UTC)

func (d *dumper) create(o object) (types.UID, error) {
	const indent = "        "
	if d.count > 0 {
		d.write(",")
	}
	d.count++
	o.Metadata.UID = randomUID(d.rng)
	o.Metadata.ResourceVersion = strconv.Itoa(d.count)
	o.Metadata.CreationTimestamp = metav1.NewTime(firstCreated.Add(time.Duration(d.count) * time.Second))
	item, err := json.MarshalIndent(o, indent, "    ")
	if err != nil {
		return "", err
	}
	d.write("\n" + indent)
	_, err = d.out.Write(item)
	return o.Metadata.UID, err
}
