// Go's runtime timers, as a worker of the benchmark: see bench/measure/worker.hpp.
package main

import (
	"log"
	"os"
	"runtime"
	"strconv"
	"sync"
	"time"
)

func never() { log.Fatal("a timer fired") }

// churn times renew, which says whether its timer was pending, among timers that never fire.
func churn(job work, renew func(*time.Timer, time.Duration) bool) {
	plan := schedule{work: job}
	empty := liveBytes()
	timers := make([]*time.Timer, job.pending)
	for i := range timers {
		timers[i] = time.AfterFunc(plan.delay(), never)
	}
	run := func(operations int) {
		confirmed := 0
		for range operations {
			if renew(timers[plan.index()], plan.delay()) {
				confirmed++
			}
		}
		expectCount("operations", confirmed, operations)
	}
	run(job.operations / 4)
	cost := startMeter()
	run(job.operations)
	cost.stop(job.operations)
	if job.pending >= 10_000 {
		report("bytes", liveBytes()-empty, job.pending)
	}
	runtime.KeepAlive(timers)
}

// fire times starting job.pending timers and running their functions.
func fire(job work) {
	plan := schedule{work: job}
	record := newLateness(job.pending)
	cost := startMeter()
	now := time.Now()
	first := now.Add(20*time.Millisecond + time.Duration(job.pending)*time.Microsecond)
	for i := range job.pending {
		if i%batch == 0 {
			now = time.Now()
		}
		when := first.Add(plan.offset())
		time.AfterFunc(when.Sub(now), func() { record.record(when) })
	}
	record.left.Wait()
	cost.stopWithWakeups(job.pending)
	reportLateness(record.microseconds)
}

// periodic times the ticks of job.pending goroutines, but not starting them.
func periodic(job work, loop func(work, *lateness, time.Time)) {
	plan := schedule{work: job}
	record := newLateness(job.pending * job.ticks)
	first := time.Now().Add(50*time.Millisecond + time.Duration(job.pending)*20*time.Microsecond)
	for range job.pending {
		go loop(job, record, first.Add(plan.offset()))
	}
	runtime.GC()
	time.Sleep(time.Until(first) - 5*time.Millisecond)
	cost := startMeter()
	record.left.Wait()
	cost.stopWithWakeups(job.pending * job.ticks)
	reportLateness(record.microseconds)
}

// A Ticker counts from now, so a sleep makes the first tick and starts it in the right phase.
func ticker(job work, record *lateness, first time.Time) {
	ticks := time.NewTicker(time.Hour)
	defer ticks.Stop()
	time.Sleep(time.Until(first))
	ticks.Reset(job.span)
	record.record(first)
	for range job.ticks - 1 {
		record.record(<-ticks.C)
	}
}

func sleeper(job work, record *lateness, when time.Time) {
	for range job.ticks {
		time.Sleep(time.Until(when))
		record.record(when)
		when = when.Add(job.span)
	}
}

// heartbeats times a window of the beats of job.pending timers, each of which resets itself. That
// spares the stack of a goroutine for each.
func heartbeats(job work) {
	plan := schedule{work: job}
	var lock sync.Mutex
	late := make([]float64, 0, job.pending)
	first := time.Now().Add(warmUp)
	for range job.pending {
		when := first.Add(plan.offset())
		var timer *time.Timer
		lock.Lock()
		timer = time.AfterFunc(time.Until(when), func() {
			lock.Lock()
			defer lock.Unlock()
			since := time.Since(when)
			late = append(late, float64(since)/1e3)
			when = when.Add(job.span)
			timer.Reset(job.span - since)
		})
		lock.Unlock()
	}
	runtime.GC()
	time.Sleep(time.Until(first.Add(warmUp)))

	lock.Lock()
	late = late[:0]
	lock.Unlock()
	cost := startMeter()
	time.Sleep(window)
	lock.Lock()
	cost.stopWithWakeups(len(late))
	reportLateness(late)
}

func argument(position int) int {
	value, err := strconv.Atoi(os.Args[position])
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	if len(os.Args) != 12 {
		log.Fatal("expected: workload pending order delays span ticks operations longest seed leeway grain")
	}
	job := work{
		pending:     argument(2),
		oldestFirst: argument(3) == 1,
		mix:         argument(4),
		span:        time.Duration(argument(5)),
		ticks:       argument(6),
		operations:  argument(7),
		longest:     time.Duration(argument(8)),
		seed:        uint64(argument(9)),
	}

	// The other sides have one thread, and idle processors would spin on Go's CPU time.
	runtime.GOMAXPROCS(1)

	switch os.Args[1] {
	case "reset":
		churn(job, (*time.Timer).Reset)
	case "after-stop":
		churn(job, func(_ *time.Timer, delay time.Duration) bool {
			return time.AfterFunc(delay, never).Stop()
		})
	case "fire":
		fire(job)
	case "tasks":
		// One processor falls behind at this rate, and the backlog costs more than another one.
		runtime.GOMAXPROCS(2)
		fire(job)
	case "ticker":
		periodic(job, ticker)
	case "sleep":
		periodic(job, sleeper)
	case "heartbeat":
		heartbeats(job)
	default:
		log.Fatal("unknown workload ", os.Args[1])
	}
}
