package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"github.com/purlin-iac/purlin/bench/measure"
)

const manifestsProgram = `package main

import (
	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/kube"
)

func main() {
	purlin.Run(func(ctx *purlin.Context) error {
		_, err := kube.NewManifests(ctx, "all", &kube.ManifestsArgs{Files: []string{"manifests"}}, kube.SkipWait())
		return err
	})
}
`

// deploy has Purlin create an install, and returns Purlin in that project.
func (s *site) deploy(ctx context.Context, in *install) (*command, error) {
	c, err := s.newProject(ctx, workload{namespace: in.home})
	if err != nil {
		return nil, err
	}
	err = errors.Join(os.Mkdir(filepath.Join(c.dir, "manifests"), 0o700), in.write(c), c.write("main.go", []byte(manifestsProgram)))
	if err != nil {
		return nil, err
	}
	return c, c.setUp(ctx, c.args[create])
}

// Installs measures plans with no changes of large manifests, beside kubectl's diff of the same files and objects.
func Installs(ctx context.Context, setup measure.Setup) (rows []measure.Row, err error) {
	s, err := open(ctx, setup)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.cluster.Stop()) }()
	for _, target := range []struct {
		*install
		lead, aim, memory float64
	}{{monitoringStack(), 4, 10, 1.5}, {largeDefinitions(), 8, 15, 1.25}} {
		seconds, megabytes, err := s.comparePlans(ctx, target.install)
		if err != nil {
			return rows, fmt.Errorf("%s: %w", target.name, err)
		}
		rows = append(rows, lead(seconds, target.lead, target.aim), within(megabytes, target.memory, 0))
	}
	return rows, nil
}

func (s *site) comparePlans(ctx context.Context, in *install) (seconds, megabytes measure.Row, err error) {
	seconds = measure.Row{Name: "no-change plan, " + in.name, Peer: "kubectl", Unit: "s"}
	megabytes = measure.Row{Name: "peak memory, " + in.name, Peer: "kubectl", Unit: "MB"}
	ours, err := s.deploy(ctx, in)
	if err != nil {
		return seconds, megabytes, err
	}
	theirs, err := s.newKubectl(ctx, workload{namespace: in.home}, "maps-infra/manifests")
	if err != nil {
		return seconds, megabytes, err
	}
	// The first round warms the caches, and measures memory. kubectl is too slow for more than one such.
	for round := range 1 + s.Runs {
		m := meter(measure.Time)
		if round == 0 {
			m = measure.Watch
		}
		peer, peerErr := theirs.drive(ctx, plan, m)
		own, ownErr := ours.drive(ctx, plan, measure.Time)
		watched, watchErr := ours.drive(ctx, plan, measure.Watch)
		if err := errors.Join(peerErr, ownErr, watchErr); err != nil {
			return seconds, megabytes, err
		}
		s.Logf("%s: Purlin %.3f s (CPU %.2f), kubectl %.3f s (CPU %.2f)",
			in.name, own.Wall.Seconds(), own.CPU.Seconds(), peer.Wall.Seconds(), peer.CPU.Seconds())
		megabytes.Ours = append(megabytes.Ours, float64(watched.Peak)/1e6)
		if round == 0 {
			megabytes.Theirs = measure.Series{float64(peer.Peak) / 1e6}
		} else {
			seconds.Ours, seconds.Theirs = append(seconds.Ours, own.Wall.Seconds()), append(seconds.Theirs, peer.Wall.Seconds())
		}
	}
	return seconds, megabytes, s.noticeEditedSchema(ctx, in, ours, theirs)
}

// noticeEditedSchema fails unless each tool's plan reports a change deep inside a CRD.
func (s *site) noticeEditedSchema(ctx context.Context, in *install, tools ...*command) error {
	const field = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/section1/description"
	edit := request{
		method: http.MethodPatch, path: "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/part1s." + in.group(),
		contentType: "application/json-patch+json", body: []byte(`[{"op":"replace","path":"` + field + `","value":"drifted"}]`),
	}
	if err := (workload{cluster: s.cluster}).send(ctx, edit, io.Discard); err != nil {
		return err
	}
	for _, c := range tools {
		if _, err := c.drive(ctx, plan, measure.Time); !errors.Is(err, errChanges) {
			return errors.Join(fmt.Errorf("the plan of %s did not report a change made behind its back", filepath.Base(c.program)), err)
		}
	}
	return nil
}

// Secret measures the preview of a changed Secret, beside that of one with a tenth of the lines.
func Secret(ctx context.Context, setup measure.Setup) (_ []measure.Row, err error) {
	s, err := open(ctx, setup)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.cluster.Stop()) }()
	row := measure.Row{Name: "preview of a changed Secret, 60,000 lines", Peer: "6,000 lines", Unit: "CPU-s", Must: 12, Aim: 10}
	if row.Theirs, err = s.previewSecret(ctx, 6_000); err != nil {
		return nil, err
	}
	if row.Ours, err = s.previewSecret(ctx, 60_000); err != nil {
		return nil, err
	}
	return []measure.Row{row}, nil
}

func (s *site) previewSecret(ctx context.Context, lines int) (cpu measure.Series, err error) {
	c, err := s.deploy(ctx, longSecret(lines, "last=before"))
	if err != nil {
		return nil, err
	}
	if err := longSecret(lines, "last=afterwards").write(c); err != nil {
		return nil, err
	}
	for range s.Runs {
		usage, err := c.run(ctx, measure.Time, "preview")
		if err != nil {
			return nil, err
		}
		if !bytes.Contains(usage.Stdout, []byte("~ stringData: [secret]")) {
			return nil, fmt.Errorf("the plan does not show the change:\n%.2000s", usage.Stdout)
		}
		cpu = append(cpu, usage.CPU.Seconds())
	}
	return cpu, nil
}
