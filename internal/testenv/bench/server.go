package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"
	"time"

	"auditor/internal/testenv/controlplane"
	"auditor/internal/testenv/testtools"
)

// observe adds to a sample what the servers did during work.
func observe(plane *controlplane.Plane, s *sample, work func() error) error {
	if err := awaitIdle(plane); err != nil {
		log.Printf("measuring all the same: %v", err)
	}
	// The scrapes cost CPU, so they stay outside the CPU readings.
	readsBefore, err1 := reads(plane)
	apiBefore, etcdBefore, err2 := serverCPU(plane)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	apiAfter, etcdAfter, err1 := serverCPU(plane)
	readsAfter, err2 := reads(plane)
	s[requests], s[apiServerCPU], s[etcdCPU] = readsAfter-readsBefore, apiAfter-apiBefore, etcdAfter-etcdBefore
	return errors.Join(err1, err2)
}

// awaitIdle keeps one run from paying for the garbage of the last.
func awaitIdle(plane *controlplane.Plane) error {
	return testtools.Poll(time.Minute, func() error {
		apiBefore, etcdBefore, err1 := serverCPU(plane)
		time.Sleep(500 * time.Millisecond)
		apiAfter, etcdAfter, err2 := serverCPU(plane)
		if apiAfter+etcdAfter-apiBefore-etcdBefore > 0.075 {
			return errors.New("the servers are busy")
		}
		return errors.Join(err1, err2)
	})
}

func reads(plane *controlplane.Plane) (float64, error) {
	metrics, err := plane.Run("", "kubectl", "get", "--raw", "/metrics")
	if err != nil {
		return 0, err
	}
	return countReads(metrics)
}

// countReads sums the gets and lists that the API server has counted. A few a minute are its own.
func countReads(metrics string) (total float64, err error) {
	for line := range strings.SplitSeq(metrics, "\n") {
		labels, value, _ := strings.Cut(line, "} ")
		read := strings.Contains(labels, `verb="GET"`) || strings.Contains(labels, `verb="LIST"`)
		if !strings.HasPrefix(labels, "apiserver_request_total{") || !read || strings.Contains(labels, `subresource="/metrics"`) {
			continue
		}
		count, err := strconv.ParseFloat(value, 64)
		if err != nil {
			return 0, fmt.Errorf("read %q: %w", line, err)
		}
		total += count
	}
	if total == 0 {
		return 0, errors.New("the API server's metrics count no request")
	}
	return total, nil
}

func serverCPU(plane *controlplane.Plane) (apiServer, etcd float64, err error) {
	apiServerPID, etcdPID := plane.PIDs()
	apiServer, err1 := cpuSeconds(apiServerPID)
	etcd, err2 := cpuSeconds(etcdPID)
	return apiServer, etcd, errors.Join(err1, err2)
}

// cpuSeconds adds utime and stime of proc_pid_stat(5), which count hundredths of a second.
func cpuSeconds(pid int) (float64, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	afterName := strings.Fields(string(stat)[strings.LastIndexByte(string(stat), ')')+1:])
	var user, system float64
	_, err = fmt.Sscan(afterName[11]+" "+afterName[12], &user, &system)
	return (user + system) / 100, err
}
