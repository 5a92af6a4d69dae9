// Command bench runs the auditor and its peers side by side on real control planes, and prints medians as Markdown.
// It needs Linux. `make bench` runs it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/gofrs/flock"

	"auditor/internal/testenv/testtools"
)

type bench struct {
	auditor, ownerRefs, kor string
	etcd                    string
	data, rows              string
	rounds, korRounds       int
	scale                   float64
	prepare                 bool
	serve                   int
}

func main() {
	var b bench
	flag.StringVar(&b.auditor, "auditor", "bin/auditor", "the auditor's `path`")
	flag.StringVar(&b.ownerRefs, "ownerrefs", "", "kubectl-check-ownerreferences' `path`; left out if empty")
	flag.StringVar(&b.kor, "kor", "", "kor's `path`; left out if empty")
	flag.StringVar(&b.etcd, "etcd", "", "etcd's `path`; if empty, the tests' old one, which slows the peer more than the auditor")
	flag.StringVar(&b.data, "data", filepath.Join(testtools.Root(), ".tools", "bench"), "the `folder` that keeps clusters and dumps")
	flag.StringVar(&b.rows, "rows", "owners,all,kor,rules,dump", "the comparisons to run")
	flag.IntVar(&b.rounds, "rounds", 5, "measured runs of each program")
	flag.IntVar(&b.korRounds, "kor-rounds", 1, "measured runs of kor, which takes minutes")
	flag.Float64Var(&b.scale, "scale", 1, "multiplies every size, for a quick trial")
	flag.BoolVar(&b.prepare, "prepare", false, "only make the rows' clusters and dumps")
	flag.IntVar(&b.serve, "serve", 0, "only run the cluster of this many `objects`, until interrupted")
	flag.Parse()
	log.SetFlags(log.Ltime)
	if err := b.run(); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run() (err error) {
	if b.rounds < 1 || b.korRounds < 1 || b.scale <= 0 {
		return errors.New("-rounds, -kor-rounds and -scale must be above 0")
	}
	if b.data, err = filepath.Abs(b.data); err != nil {
		return err
	}
	if err := os.MkdirAll(b.data, 0o700); err != nil {
		return err
	}
	if b.serve > 0 {
		return b.serveCluster()
	}
	rows, err := b.chosenRows()
	if err != nil {
		return err
	}
	if !b.prepare {
		if err := b.checkPrograms(); err != nil {
			return err
		}
	}
	var results []result
	for _, r := range rows {
		measured, err := b.runRow(r)
		if err != nil {
			printResults(os.Stdout, results)
			return fmt.Errorf("%s: %w", r.title, err)
		}
		if !b.prepare {
			results = append(results, measured)
		}
	}
	printResults(os.Stdout, results)
	return nil
}

func (b *bench) chosenRows() ([]row, error) {
	all := b.allRows()
	var chosen []row
	for name := range strings.SplitSeq(b.rows, ",") {
		i := slices.IndexFunc(all, func(r row) bool { return r.name == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown row %q: choose from %s", name, flag.Lookup("rows").DefValue)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func (b *bench) serveCluster() error {
	plane, stop, err := b.cluster(b.serve)
	if err != nil {
		return err
	}
	defer stop()
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer cancel()
	log.Printf("serving until process %d is interrupted", os.Getpid())
	fmt.Println("export KUBECONFIG=" + plane.Kubeconfig)
	<-ctx.Done()
	return nil
}

// lock keeps two invocations from running one cluster.
func lock(dir string) (*flock.Flock, error) {
	file := flock.New(dir + ".lock")
	locked, err := file.TryLock()
	if err == nil && !locked {
		err = fmt.Errorf("%s is in use by another benchmark", dir)
	}
	return file, err
}
