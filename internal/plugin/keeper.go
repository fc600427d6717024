package plugin

import (
	"context"
	"encoding/gob"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"google.golang.org/grpc/status"

	"github.com/purlin-iac/purlin/internal/child"
)

// keeperVariable makes a process a keeper, and names its two pipes.
const keeperVariable = "PURLIN_KEEPER_PIPES"

// A keeper takes over before main, because the executable may be anybody's: a service that uses package auto, or a test.
func init() {
	gob.Register(openTofu{})
	gob.Register(pulumi{})
	var orders, reports uintptr
	if _, err := fmt.Sscanf(os.Getenv(keeperVariable), "%d,%d", &orders, &reports); err != nil {
		return
	}
	// A polite signal to every process of a job must not cut a write short. The keeper leaves when its command has.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	k := &keeper{orders: gob.NewDecoder(child.Inherited(orders)), reports: gob.NewEncoder(child.Inherited(reports))}
	if err := k.run(); err != nil {
		k.tell(readiness{Problem: err.Error()})
	}
	syscall.Exit(0) // os.Exit would run the hooks of a test binary, such as that for coverage
}

// keeper is the process that owns a plugin.
type keeper struct {
	orders *gob.Decoder
	log    *logWriter

	telling sync.Mutex
	reports *gob.Encoder
}

// run returns once the command has gone and the writes have ended. Its error says why the plugin did not start.
func (k *keeper) run() (err error) {
	var what launch
	if err := k.orders.Decode(&what); err != nil {
		return err
	}
	discard := true
	if what.Log != "" {
		if k.log, err = createLog(what.Log); err != nil {
			return fmt.Errorf("there is nowhere to store its replies: %w", err)
		}
		defer func() { k.log.close(discard) }()
	}
	commandLives, orders := k.listen()
	plugin, err := startProcess(commandLives, what)
	if err != nil {
		return err
	}
	defer plugin.stop()
	k.tell(readiness{Endpoint: plugin.endpoint, Process: plugin.pid, Folder: plugin.folder})
	go func() {
		k.tell(report{Ended: plugin.watch(what.Limits.Ping)})
		plugin.kill()
	}()

	discard = false
	var writes sync.WaitGroup
	for o := range orders {
		if o.Discard {
			discard = true
		} else if err := k.take(plugin, o); err != nil {
			k.tell(report{ID: o.ID, Unsent: err.Error()})
		} else {
			writes.Go(func() { k.tell(k.write(plugin, o)) })
		}
	}
	if k.log != nil && !discard {
		k.log.markComplete()
	}
	writes.Wait()
	return nil
}

// listen reads orders. The context and the channel end when the command closes its pipe, or dies.
func (k *keeper) listen() (context.Context, <-chan order) {
	ctx, cancel := context.WithCancel(context.Background())
	orders := make(chan order)
	go func() {
		defer cancel()
		defer close(orders)
		for {
			var o order
			if k.orders.Decode(&o) != nil {
				return
			}
			orders <- o
		}
	}()
	return ctx, orders
}

// take records that a write is about to be made. Without that record it must not be.
func (k *keeper) take(plugin *process, o order) error {
	if plugin.hasExited() {
		return errExited
	}
	if err := k.log.append(recordTaken, o.ID); err != nil {
		return fmt.Errorf("its reply could not have been stored: %w", err)
	}
	return nil
}

func (k *keeper) write(plugin *process, o order) report {
	ctx, cancel := context.WithTimeout(context.Background(), o.Limit)
	defer cancel()
	reply, err := plugin.call(ctx, o.Method, o.Request)
	// If the log fails here the command still gets the outcome, and failing that the next run finds it lost.
	if err != nil {
		_ = k.log.append(recordLost, o.ID)
		failure := status.Convert(err)
		return report{ID: o.ID, Code: failure.Code(), Message: failure.Message()}
	}
	if sealed, err := seal(o.Key, o.ID, reply); err == nil {
		_ = k.log.append(recordReply, o.ID, sealed)
	}
	return report{ID: o.ID, Reply: reply}
}

func (k *keeper) tell(message any) {
	k.telling.Lock()
	defer k.telling.Unlock()
	_ = k.reports.Encode(message) // the command may be dead
}
