/*
 * The protocol between shards and the reactor's kernel timer: no wake-up is lost.
 *
 * Two threads each arm a timer and then arm or cancel it again, on one shard or on two, while the
 * reactor runs and the clock ticks. Each step mirrors the function named beside it.
 *
 * Time is not what makes progress here: the clock only moves when it likes, and the claim is that
 * whenever every thread is at rest, the kernel timer is set no later than any timer allows.
 */

#define NEVER 9
#define LAST_TIME 3
#define RESOLUTION 1
#define MIN(a, b) ((a) < (b) -> (a) : (b))

byte now;
byte kernel = NEVER;
bool reactor_mutex;
bool shard_lock[2];
byte alarm[2] = NEVER;
byte timer[2] = NEVER;
byte home[2];
byte busy; /* Threads in the middle of a call. */

#define FIRST(s) MIN((home[0] == (s) -> timer[0] : NEVER), (home[1] == (s) -> timer[1] : NEVER))

inline lock(m) { atomic { !m -> m = true } }

/* clock_service::sleep_time, which reads the alarms one at a time with no shard locked. */
inline set_kernel_timer(earliest) {
    earliest = alarm[0];
    earliest = MIN(earliest, alarm[1]);
    atomic { kernel = earliest; earliest = 0 }
}

/* transaction::arm, alarm::pull and transaction::commit. */
inline arm(t) {
    lock(shard_lock[home[t]]);
    atomic { select(when : 1 .. LAST_TIME); timer[t] = when }
    seen = now;
    if
    :: alarm[home[t]] > (when <= seen -> when : when + RESOLUTION) ->
        atomic { tell = alarm[home[t]] > seen; alarm[home[t]] = when }
    :: else
    fi;
    atomic { shard_lock[home[t]] = false; when = 0; seen = 0 }
#ifndef FORGET_TO_TELL
    if
    :: tell -> lock(reactor_mutex); set_kernel_timer(seen); reactor_mutex = false
    :: else
    fi;
#endif
    tell = false
}

proctype user(byte t) {
    byte when, seen;
    bool tell;
    busy++;
    arm(t);
    busy--;
    busy++;
    if
    :: arm(t)
    :: lock(shard_lock[home[t]]); timer[t] = NEVER; shard_lock[home[t]] = false
    fi;
    busy--
}

/* shard::plan may name any time up to the resolution after the first timer. */
inline plan(s) {
    if
    :: alarm[s] = FIRST(s)
    :: FIRST(s) != NEVER -> alarm[s] = FIRST(s) + RESOLUTION
    fi;
    shard_lock[s] = false
}

/* clock_service::take_due. Other timer queues can wake the reactor too, at any time. */
proctype reactor() {
    byte seen, earliest;
    do
    ::  busy++;
#ifndef PLAN_WITHOUT_MUTEX
        lock(reactor_mutex);
#endif
        seen = now;
        earliest = alarm[0];
        earliest = MIN(earliest, alarm[1]);
        if
        :: earliest <= seen ->
            lock(shard_lock[0]);
            lock(shard_lock[1]);
            d_step {
                timer[0] = (timer[0] <= seen -> NEVER : timer[0]);
                timer[1] = (timer[1] <= seen -> NEVER : timer[1])
            }
            plan(0);
            plan(1)
        :: else
        fi;
        seen = 0;
        set_kernel_timer(earliest);
#ifndef PLAN_WITHOUT_MUTEX
        reactor_mutex = false;
#endif
        busy--
    od
}

/* A kernel timer that has already rung is as good as one set in time. */
#define COVERED(t) (timer[t] == NEVER || kernel <= now || kernel <= timer[t] + RESOLUTION)

init {
    atomic {
        if
        :: home[1] = 0
        :: home[1] = 1
        fi;
        run user(0);
        run user(1);
        run reactor()
    }
    do
    :: atomic { now <= LAST_TIME -> now++ }
    :: atomic { busy == 0 -> assert(COVERED(0) && COVERED(1)) }
    od
}
