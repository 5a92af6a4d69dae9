package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"auditor/internal/testenv/controlplane"
	"auditor/internal/testenv/populate"
)

func seeded(objects int) populate.Cluster { return populate.Cluster{Objects: objects, Seed: 1} }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// cluster starts the kept cluster of that size. A new one is filled and restarted, so that every run finds it alike.
func (b *bench) cluster(objects int) (plane *controlplane.Plane, stop func(), err error) {
	dir := filepath.Join(b.data, fmt.Sprintf("cluster-%d-%s", objects, filepath.Base(cmp.Or(b.etcd, "etcd"))))
	held, err := lock(dir)
	if err != nil {
		return nil, nil, err
	}
	if err = b.fill(dir, objects); err == nil {
		plane, err = controlplane.Launch(dir, controlplane.Options{Etcd: b.etcd})
	}
	if err != nil {
		_ = held.Unlock()
		return nil, nil, err
	}
	return plane, func() {
		plane.Stop()
		_ = held.Unlock() // It ends with the process in any case.
	}, nil
}

func (b *bench) fill(dir string, objects int) error {
	done := filepath.Join(dir, "populated")
	if exists(done) {
		return nil
	}
	log.Printf("populating %s", dir)
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	plane, err := controlplane.Launch(dir, controlplane.Options{Etcd: b.etcd})
	if err != nil {
		return err
	}
	_, err = seeded(objects).Fill(context.Background(), plane.Config())
	plane.Stop()
	if err != nil {
		return err
	}
	return os.WriteFile(done, nil, 0o600)
}

func (b *bench) dumpPath(objects int) string {
	return filepath.Join(b.data, fmt.Sprintf("dump-%d.json", objects))
}

func (b *bench) writeDump(objects int) error {
	path := b.dumpPath(objects)
	if exists(path) {
		return nil
	}
	log.Printf("writing %s", path)
	_, err := seeded(objects).DumpFile(path)
	return err
}
