//go:build linux

// Command bounds audits a dump of each shape at its full size and at a tenth of it, and prints as Markdown how the CPU time
// grows, less that of start-up, and how much memory it takes. It fails if a shape is over a limit, or has the wrong number of findings.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"

	"github.com/go-json-experiment/json"

	"auditor/internal/testenv/shapes"
)

const (
	maxGrowth = 15
	maxMiB    = 500
	// A shape's size is doubled until a tenth of it takes this many times as long as start-up, whose noise would else decide.
	leastStartUps = 2
)

type usage struct{ cpuSeconds, peakMiB float64 }

func main() {
	auditor := flag.String("auditor", "bin/auditor", "the auditor's `path`")
	only := flag.String("shapes", "", "a regular `expression` for the shapes to run")
	scale := flag.Float64("scale", 1, "multiplies every size")
	data := flag.String("data", "", "a `folder` in which to keep the dumps and reports")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*auditor, *only, *data, *scale); err != nil {
		log.Fatal(err)
	}
}

func run(auditor, only, dir string, scale float64) error {
	chosen, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	all := slices.DeleteFunc(shapes.All(), func(s shapes.Shape) bool { return !chosen.MatchString(s.Name) })
	if len(all) == 0 {
		return fmt.Errorf("no shape matches %q", only)
	}
	if dir == "" {
		if dir, err = os.MkdirTemp("", "bounds-"); err != nil {
			return err
		}
		defer os.RemoveAll(dir)
	}
	startUp, err := measure(auditor, dir, shapes.All()[0], 1, 7)
	if err != nil {
		return err
	}
	net := func(u usage) float64 { return u.cpuSeconds - startUp.cpuSeconds }
	fmt.Printf("Start-up takes %.3f CPU s, which the table leaves out.\n\n", startUp.cpuSeconds)
	fmt.Printf("| Shape | Size | CPU s, a tenth | CPU s | Growth (limit %d×) | Peak MiB (limit %d) |\n", maxGrowth, maxMiB)
	fmt.Println("|---|--:|--:|--:|--:|--:|")
	var faults []error
	for _, s := range all {
		size := max(20, int(float64(s.Size)*scale))
		small, smallErr := measure(auditor, dir, s, size/10, 5)
		for smallErr == nil && net(small) < leastStartUps*startUp.cpuSeconds {
			size *= 2
			small, smallErr = measure(auditor, dir, s, size/10, 5)
		}
		large, largeErr := measure(auditor, dir, s, size, 3)
		growth := net(large) / net(small)
		fmt.Printf("| %s | %d | %.3f | %.2f | %.1f× | %.0f |\n", s.Name, size, net(small), net(large), growth, large.peakMiB)
		if err := errors.Join(smallErr, largeErr); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", s.Name, err))
		}
		if growth > maxGrowth || large.peakMiB > maxMiB {
			faults = append(faults, fmt.Errorf("%s is over a limit", s.Name))
		}
	}
	return errors.Join(faults...)
}

// measure returns the median CPU time of some runs, and their highest peak of memory. The least time would favour the
// smaller dump, whose run can fit between two disturbances.
// It streams the dump and the report, since on Linux a child's peak memory starts at its parent's.
func measure(auditor, dir string, s shapes.Shape, size, runs int) (usage, error) {
	path := filepath.Join(dir, s.Name)
	want, err := writeDump(path+".json", s, size)
	if err != nil {
		return usage{}, err
	}
	args := []string{"run"}
	if s.Args != nil {
		args = s.Args
	}
	args = slices.Concat(args, []string{"--from", path + ".json", "--complete", "--as-of", shapes.AsOf, "-o", "json"})
	if s.Config != nil {
		if err := os.WriteFile(path+".yaml", []byte(s.Config(size)), 0o600); err != nil {
			return usage{}, err
		}
		args = append(args, "--config", path+".yaml")
	}
	var seconds []float64
	var peak float64
	for range runs {
		once, err := runOnce(auditor, dir, args, path+".out")
		if err != nil {
			return usage{}, err
		}
		seconds, peak = append(seconds, once.cpuSeconds), max(peak, once.peakMiB)
	}
	slices.Sort(seconds)
	return usage{seconds[runs/2], peak}, checkFindings(path+".out", want)
}

func runOnce(auditor, dir string, args []string, output string) (usage, error) {
	stdout, err := os.Create(output)
	if err != nil {
		return usage{}, err
	}
	defer stdout.Close()
	cmd := exec.Command(auditor, args...)
	cmd.Stdout, cmd.Stderr = stdout, os.Stderr
	cmd.Env = []string{"HOME=" + dir, "KUBECONFIG=" + filepath.Join(dir, "none"), "AWS_EC2_METADATA_DISABLED=true"}
	if err := cmd.Run(); err != nil {
		return usage{}, err
	}
	state := cmd.ProcessState
	return usage{(state.UserTime() + state.SystemTime()).Seconds(), float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024}, nil
}

func writeDump(path string, s shapes.Shape, size int) (findings int, err error) {
	file, err := os.Create(path)
	if err != nil {
		return 0, err
	}
	out := bufio.NewWriter(file)
	findings = s.Write(out, size)
	return findings, errors.Join(out.Flush(), file.Close())
}

func checkFindings(path string, want int) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var report struct {
		Findings []struct{} `json:"findings"`
	}
	if err := json.UnmarshalRead(file, &report); err != nil {
		return err
	}
	if len(report.Findings) != want {
		return fmt.Errorf("%d findings, want %d", len(report.Findings), want)
	}
	return nil
}
