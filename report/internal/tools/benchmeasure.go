//go:build linux

package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A contestant is something to time. It returns its peak resident memory, if it knows.
type contestant func() (peakBytes int64, err error)

// program runs a command on two cores, and discards its output.
func program(command ...string) contestant {
	return func() (int64, error) {
		var stderr strings.Builder
		cmd := exec.Command("taskset", append([]string{"-c", "0,1"}, command...)...)
		cmd.Stderr = &stderr
		// rdblens check exits with 1 for its findings.
		if err := cmd.Run(); err != nil && (cmd.ProcessState.ExitCode() != 1 || !slices.Contains(command, "check")) {
			return 0, fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, &stderr)
		}
		return cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10, nil
	}
}

// A result is one contestant's times, by round.
type result struct {
	seconds   []float64
	peakBytes int64
}

// race runs the contestants in turn. The first of them also runs once beforehand, to warm the file.
func (b *bench) race(contestants ...contestant) ([]result, error) {
	if _, err := contestants[0](); err != nil {
		return nil, err
	}
	results := make([]result, len(contestants))
	for range b.rounds {
		for i, run := range contestants {
			if err := forgetPeakMemory(); err != nil {
				return nil, err
			}
			start := time.Now()
			peak, err := run()
			if err != nil {
				return nil, err
			}
			results[i] = result{append(results[i].seconds, time.Since(start).Seconds()), max(results[i].peakBytes, peak)}
		}
	}
	return results, nil
}

func (r result) time() string { return fmt.Sprintf("%.2f s", median(r.seconds)) }

func (r result) memory() string { return fmt.Sprintf("%d MiB", r.peakBytes>>20) }

// over returns how many times as long r took as other.
func (r result) over(other result) float64 {
	ratios := make([]float64, len(r.seconds))
	for round := range ratios {
		ratios[round] = r.seconds[round] / other.seconds[round]
	}
	return median(ratios)
}

func median(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
