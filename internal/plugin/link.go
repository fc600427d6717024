package plugin

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/child"
)

// link is the command's side of a keeper.
type link struct {
	// gone is closed once the keeper has exited.
	gone chan struct{}

	sending sync.Mutex
	pipe    *os.File
	orders  *gob.Encoder

	mu      sync.Mutex
	pending map[string]chan report // the writes under way, whether or not anybody still waits for them
}

// startKeeper returns once the plugin listens. Ended is called when the plugin is gone, with how that came about.
func startKeeper(ctx context.Context, what launch, ended func(string)) (*link, endpoint, error) {
	cmd, orders, reports, err := spawnKeeper()
	if err != nil {
		return nil, endpoint{}, err
	}
	l := &link{gone: make(chan struct{}), pipe: orders, orders: gob.NewEncoder(orders), pending: map[string]chan report{}}
	started := make(chan readiness, 1)
	go func() {
		defer close(l.gone)
		defer reports.Close()
		decoder := gob.NewDecoder(reports)
		var ready readiness
		// Somebody else's executable may have an init function that blocks or exits.
		stuck := time.AfterFunc(what.Limits.Start+keeperStartWait, func() { _ = cmd.Process.Kill() })
		if l.orders.Encode(what) != nil || decoder.Decode(&ready) != nil {
			ready.Problem = "this executable, run again to watch over it, did not get through its init functions"
		}
		stuck.Stop()
		started <- ready
		l.receive(decoder, ended)
		if cmd.Wait() != nil {
			cleanUpAfterKeeper(ready)
		}
		ended("was stopped, because the process that watched over it was killed")
	}()

	select {
	case ready := <-started:
		if ready.Problem == "" {
			return l, ready.Endpoint, nil
		}
		err = errors.New(ready.Problem)
	case <-ctx.Done():
		err = ctx.Err()
	}
	_ = orders.Close() // which tells the keeper to leave
	<-l.gone
	return nil, endpoint{}, err
}

// spawnKeeper runs this executable again. Its standard streams lead nowhere, so it holds no terminal or pipeline open.
func spawnKeeper() (cmd *exec.Cmd, orders, reports *os.File, err error) {
	self := "/proc/self/exe" // which is still this program after an upgrade has replaced the file
	if runtime.GOOS != "linux" {
		if self, err = os.Executable(); err != nil {
			return nil, nil, nil, err
		}
	}
	theirOrders, orders, err := os.Pipe()
	if err != nil {
		return nil, nil, nil, err
	}
	defer theirOrders.Close()
	reports, theirReports, err := os.Pipe()
	if err != nil {
		return nil, nil, nil, errors.Join(err, orders.Close())
	}
	defer theirReports.Close()

	cmd = &exec.Cmd{Path: self, Args: []string{"purlin-keeper"}}
	cmd.Env = append(environment(os.Environ()), keeperVariable+"="+child.Detach(cmd, theirOrders, theirReports))
	if err := cmd.Start(); err != nil {
		return nil, nil, nil, errors.Join(err, orders.Close(), reports.Close())
	}
	return cmd, orders, reports, nil
}

func cleanUpAfterKeeper(ready readiness) {
	if ready.Process == 0 {
		return
	}
	if orphan, err := os.FindProcess(ready.Process); err == nil {
		child.Confine(orphan)()
	}
	_ = os.RemoveAll(ready.Folder) // nothing more can be done
}

func (l *link) receive(reports *gob.Decoder, ended func(string)) {
	for {
		var r report
		if reports.Decode(&r) != nil {
			return
		}
		if r.Ended != "" {
			ended(r.Ended)
		} else if answer := l.forget(r.ID); answer != nil {
			answer <- r
		}
	}
}

func (l *link) forget(id string) chan report {
	l.mu.Lock()
	defer l.mu.Unlock()
	answer := l.pending[id]
	delete(l.pending, id)
	return answer
}

func (l *link) send(o order) error {
	l.sending.Lock()
	defer l.sending.Unlock()
	return l.orders.Encode(o)
}

// submit hands over a write. After an error the keeper has at most a part of it, on which it does not act.
func (l *link) submit(o order) (<-chan report, error) {
	answer := make(chan report, 1)
	l.mu.Lock()
	l.pending[o.ID] = answer
	l.mu.Unlock()
	if err := l.send(o); err != nil {
		l.forget(o.ID)
		return nil, fmt.Errorf("the write could not be handed over: %w", err)
	}
	return answer, nil
}

// close tells the keeper to leave, and waits for that unless it has a write to finish.
func (l *link) close(discardLog bool) {
	if discardLog {
		_ = l.send(order{Discard: true}) // if the keeper is gone, the log goes with age
	}
	_ = l.pipe.Close() // it fails only if it is closed already
	l.mu.Lock()
	idle := len(l.pending) == 0
	l.mu.Unlock()
	if idle {
		<-l.gone
	}
}
