package main

// The Go counterparts of work, schedule, meter and lateness in bench/measure.

import (
	"fmt"
	"log"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	batch    = 128
	burst    = 1000
	shortest = 60 * time.Second
	warmUp   = 150 * time.Millisecond
	window   = 1 << 31 * time.Nanosecond
)

// The values of bench::delays that draw from the generator.
const (
	mixed  = 1
	bursty = 2
)

type work struct {
	pending, mix, ticks, operations int
	oldestFirst                     bool
	span, longest                   time.Duration
	seed                            uint64
}

type schedule struct {
	work
	picked, drawn int
	last          time.Duration
}

func (s *schedule) fraction() uint64 {
	s.seed = s.seed*6364136223846793005 + 1442695040888963407
	return s.seed >> 32
}

func (s *schedule) index() int {
	if s.oldestFirst {
		s.picked++
		return (s.picked - 1) % s.pending
	}
	return int(s.fraction() * uint64(s.pending) >> 32)
}

func (s *schedule) within(limit time.Duration) time.Duration {
	if s.mix == mixed || (s.mix == bursty && s.drawn%burst == 0) {
		s.last = time.Duration(float64(limit) * float64(s.fraction()) * 0x1p-32)
	}
	s.drawn++
	return s.last
}

func (s *schedule) delay() time.Duration  { return shortest + s.within(s.longest-shortest) }
func (s *schedule) offset() time.Duration { return s.within(s.span) }

func report(metric string, total float64, count int) {
	fmt.Println(metric, total/float64(count))
}

func expectCount(what string, counted, expected int) {
	if counted != expected {
		log.Fatalf("%s: counted %d, expected %d", what, counted, expected)
	}
}

func resources() (usage syscall.Rusage) {
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return usage
}

func cpuNanoseconds(usage syscall.Rusage) int64 { return usage.Utime.Nano() + usage.Stime.Nano() }

func memory() (stats runtime.MemStats) {
	runtime.ReadMemStats(&stats)
	return stats
}

// liveBytes counts whole size classes, which is the allocator's overhead.
func liveBytes() float64 {
	runtime.GC()
	return float64(memory().HeapAlloc)
}

// A meter measures CPU time, garbage collection included, and allocations.
type meter struct {
	allocations uint64
	started     syscall.Rusage
}

func startMeter() meter { return meter{memory().Mallocs, resources()} }

func (m meter) stop(operations int) {
	report("cpu", float64(cpuNanoseconds(resources())-cpuNanoseconds(m.started)), operations)
	report("allocations", float64(memory().Mallocs-m.allocations), operations)
}

func (m meter) stopWithWakeups(operations int) {
	sleeps := resources().Nvcsw - m.started.Nvcsw
	m.stop(operations)
	report("wakeups", 1000*float64(sleeps), operations)
}

type lateness struct {
	stride       int
	fired        atomic.Int64
	microseconds []float64
	left         sync.WaitGroup // Expiries still to come.
}

func newLateness(expected int) *lateness {
	stride := max(1, expected/50_000)
	l := &lateness{stride: stride, microseconds: slices.Repeat([]float64{0}, expected/stride)}
	l.left.Add(expected)
	return l
}

func (l *lateness) record(deadline time.Time) {
	if fired := int(l.fired.Add(1)); fired%l.stride == 0 {
		l.microseconds[fired/l.stride-1] = float64(time.Since(deadline)) / 1e3
	}
	l.left.Done()
}

func reportLateness(microseconds []float64) {
	if len(microseconds) == 0 {
		log.Fatal("no timer fired")
	}
	slices.Sort(microseconds)
	for metric, fraction := range map[string]float64{"p50": 0.5, "p99": 0.99, "p999": 0.999} {
		fmt.Println(metric, microseconds[int(fraction*float64(len(microseconds)))])
	}
}
