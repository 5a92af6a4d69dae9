package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"auditor/internal/testenv/controlplane"
	"auditor/internal/testenv/testtools"
)

// result holds a row's samples.
type result struct {
	row        row
	ours, peer []sample
}

func (b *bench) measurePath() string { return filepath.Join(b.data, "measure") }

// checkPrograms finds a wrong path before minutes are spent on populating, and builds the measuring program.
func (b *bench) checkPrograms() error {
	for _, program := range []string{b.auditor, b.ownerRefs, b.kor} {
		if program == "" {
			continue
		}
		if err := evict(program); err != nil {
			return err
		}
	}
	build := exec.Command("go", "build", "-o", b.measurePath(), "./internal/testenv/bench/measure")
	build.Dir = testtools.Root()
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build measure: %w: %s", err, out)
	}
	return nil
}

// evict drops a program from the page cache, so that its first run reads it from disk as an installed one does. As the linker
// leaves it there, Linux maps megabytes of it that are never touched, and counts them as resident.
func evict(program string) error {
	path, err := exec.LookPath(program)
	if err != nil {
		return err
	}
	for _, command := range [][]string{{"sync", path}, {"dd", "if=" + path, "iflag=nocache", "count=0"}} {
		if out, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w: %s", command[0], err, out)
		}
	}
	return nil
}

func (b *bench) runRow(r row) (result, error) {
	if r.objects == 0 {
		if err := errors.Join(b.writeDump(r.peer.dump), b.writeDump(r.ours.dump)); err != nil || b.prepare {
			return result{}, err
		}
		return b.interleave(r, nil)
	}
	plane, stop, err := b.cluster(r.objects)
	if err != nil {
		return result{}, err
	}
	defer stop()
	if b.prepare {
		return result{}, nil
	}
	// These runs are not counted. They warm the server's caches, and the first is the reference for findings.
	warmUps := []contender{r.ours}
	if reference := r.ours; !*reference.hasReference {
		reference.name, reference.args = "auditor --reader dynamic", slices.Concat(r.ours.args, []string{"--reader", "dynamic"})
		reference.env = []string{"GOGC=800"} // It is not measured, and is quicker so.
		warmUps, *reference.hasReference = []contender{reference, r.ours}, true
	}
	if r.peer.program != "" && r.peer.rounds > 1 {
		warmUps = append(warmUps, r.peer)
	}
	for _, c := range warmUps {
		if _, err := b.measure(c, plane); err != nil {
			return result{}, err
		}
	}
	return b.interleave(r, plane)
}

// interleave runs the two in turn, and swaps who goes first in each round.
func (b *bench) interleave(r row, plane *controlplane.Plane) (result, error) {
	res := result{row: r}
	type side struct {
		contender
		samples *[]sample
	}
	sides := []side{{r.ours, &res.ours}, {r.peer, &res.peer}}
	for round := range max(r.ours.rounds, r.peer.rounds) {
		for _, s := range sides {
			if s.program == "" || round >= s.rounds {
				continue
			}
			measured, err := b.measure(s.contender, plane)
			if err != nil {
				return res, err
			}
			*s.samples = append(*s.samples, measured)
		}
		slices.Reverse(sides)
	}
	return res, nil
}

// measure runs a contender once, with an empty home folder so that it has no cache. The plane is nil for a dump.
func (b *bench) measure(c contender, plane *controlplane.Plane) (sample, error) {
	home, err := os.MkdirTemp("", "bench-")
	if err != nil {
		return sample{}, err
	}
	defer os.RemoveAll(home)
	env := []string{"KUBECONFIG=" + filepath.Join(home, "none"), "AWS_EC2_METADATA_DISABLED=true"}
	var s sample
	if plane == nil {
		err = b.execute(c, home, env, &s)
	} else {
		err = observe(plane, &s, func() error { return b.execute(c, home, plane.Env(), &s) })
	}
	if err != nil {
		return s, fmt.Errorf("%s: %w", c.name, err)
	}
	stdout, err := os.ReadFile(filepath.Join(home, "stdout"))
	if err == nil {
		err = c.verify(stdout)
	}
	if err != nil {
		return s, fmt.Errorf("%s: %w", c.name, err)
	}
	log.Printf("%s: %.2f s, %.2f s of CPU, %.0f MiB, %.0f requests", c.name, s[wall], s[cpu], s[memory], s[requests])
	return s, nil
}

func (b *bench) execute(c contender, home string, env []string, s *sample) error {
	stdout, err := os.Create(filepath.Join(home, "stdout"))
	if err != nil {
		return err
	}
	defer stdout.Close()
	usage := filepath.Join(home, "usage")
	cmd := exec.Command(b.measurePath(), slices.Concat([]string{usage, c.program}, c.args)...)
	cmd.Stdout, cmd.Env = stdout, slices.Concat(env, c.env, []string{"HOME=" + home, "XDG_STATE_HOME=" + home})
	process, err := testtools.Launch(cmd, filepath.Join(home, "stderr"))
	if err != nil {
		return err
	}
	if !process.Wait().Success() {
		stderr := process.Log()
		return fmt.Errorf("it failed: %s", stderr[max(0, len(stderr)-1000):])
	}
	text, err := os.ReadFile(usage)
	if err != nil {
		return err
	}
	_, err = fmt.Sscan(string(text), &s[wall], &s[cpu], &s[memory])
	s[memory] /= 1024
	return err
}
