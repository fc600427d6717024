// Package cluster measures Purlin on a real API server beside raw requests, kubectl
// and OpenTofu. The tools take turns on one server, each with the same ConfigMaps in
// a namespace of its own, and the server is asked after every step what was done.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/purlin-iac/purlin/bench/measure"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane"
)

const many = 1000

// site is the server, and what is needed to set a tool to work on it.
type site struct {
	measure.Setup
	cluster    *controlplane.Cluster
	kubeconfig string
}

func open(ctx context.Context, setup measure.Setup) (*site, error) {
	cluster, err := controlplane.Start(ctx, controlplane.Options{
		Dir: filepath.Join(setup.Dir, "cluster"), Progress: func(text string) { setup.Logf("%s", text) },
	})
	if err != nil {
		return nil, err
	}
	s := &site{Setup: setup, cluster: cluster, kubeconfig: filepath.Join(setup.Dir, "kubeconfig")}
	if err := os.WriteFile(s.kubeconfig, cluster.Kubeconfig(), 0o600); err != nil {
		_ = cluster.Stop() // err says what matters
		return nil, err
	}
	return s, nil
}

// Floor measures Purlin beside raw requests alone, which is quick.
func Floor(ctx context.Context, setup measure.Setup) (_ []measure.Row, err error) {
	s, err := open(ctx, setup)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.cluster.Stop()) }()
	all, err := s.race(ctx, many, rawCreates(), rawApplies(), purlin())
	if err != nil {
		return nil, err
	}
	return floorRows(all[2], all[0], all[1]), nil
}

// Run measures Purlin beside every peer.
func Run(ctx context.Context, setup measure.Setup) (_ []measure.Row, err error) {
	s, err := open(ctx, setup)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.cluster.Stop()) }()
	all, err := s.race(ctx, many, rawCreates(), rawApplies(), purlin(), kubectl(), openTofu())
	if err != nil {
		return nil, err
	}
	single, err := s.race(ctx, 1, purlin(), openTofu())
	if err != nil {
		return nil, err
	}
	floor := all[0]
	applies := all[1]
	ours := all[2]
	kubectl := all[3]
	tofu := all[4]
	// Purlin's first cycle alone compiles the program, which is a row of its own.
	compiling := ours.memoryVersus(tofu)
	compiling.Name = "peak memory, compiling"
	compiling.Ours = ours.megabytes[:1]
	ours.megabytes = ours.megabytes[1:]
	rows := append(floorRows(ours, floor, applies),
		lead(ours.versus(tofu, plan), 15, 40),
		lead(single[0].versus(single[1], plan), 4, 8),
		within(ours.memoryVersus(tofu), 0.5, 0),
		within(ours.memoryVersus(kubectl), 0, 1),
		compiling)
	for _, step := range []step{create, destroy} {
		rows = append(rows, lead(ours.versus(tofu, step), 0, 0))
	}
	for _, step := range []step{create, plan, destroy} {
		rows = append(rows, lead(ours.versus(kubectl, step), 0, 0))
	}
	return rows, nil
}

func floorRows(ours, floor, applies *entrant) []measure.Row {
	deletes, list := ours.versus(floor, destroy), ours.versus(floor, plan)
	deletes.Peer, list.Peer = "raw DELETE", "raw list"
	return []measure.Row{
		within(ours.versus(applies, create), 1.25, 1.1),
		ours.versus(floor, create),
		within(deletes, 1.5, 1.1),
		list,
	}
}

func (e *entrant) versus(peer *entrant, step step) measure.Row {
	return measure.Row{
		Name: fmt.Sprintf("%s, %d", step, e.count), Peer: peer.name, Unit: "s", Ours: e.seconds[step], Theirs: peer.seconds[step],
	}
}

func (e *entrant) memoryVersus(peer *entrant) measure.Row {
	return measure.Row{Name: fmt.Sprintf("peak memory, %d", e.count), Peer: peer.name, Unit: "MB", Ours: e.megabytes, Theirs: peer.megabytes}
}

func within(row measure.Row, must, aim float64) measure.Row {
	row.Must, row.Aim = must, aim
	return row
}

func lead(row measure.Row, must, aim float64) measure.Row {
	row.Lead = true
	return within(row, must, aim)
}
