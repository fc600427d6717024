package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/purlin-iac/purlin/bench/measure"
)

// command is a tool that runs as a process, in a folder of its own.
type command struct {
	program, dir string
	env          []string
	args         map[step]string
	changes      int // the exit status of a plan that has changes
}

func (s *site) command(program string, w workload) (*command, error) {
	c := &command{program: program, dir: filepath.Join(s.Dir, w.namespace), env: []string{"KUBECONFIG=" + s.kubeconfig}}
	return c, os.MkdirAll(c.dir, 0o700)
}

func (c *command) run(ctx context.Context, m meter, args string) (measure.Usage, error) {
	cmd := exec.CommandContext(ctx, c.program, strings.Fields(args)...)
	cmd.Dir, cmd.Env = c.dir, measure.Environ(c.env...)
	return m(cmd)
}

func (c *command) setUp(ctx context.Context, args string) error {
	_, err := c.run(ctx, measure.Time, args)
	return err
}

func (c *command) write(name string, data []byte) error {
	return os.WriteFile(filepath.Join(c.dir, name), data, 0o600)
}

func (c *command) drive(ctx context.Context, step step, m meter) (measure.Usage, error) {
	usage, err := c.run(ctx, m, c.args[step])
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && step == plan && exit.ExitCode() == c.changes {
		err = errors.Join(errChanges, err)
	}
	return usage, err
}

const purlinProgram = `package main

import (
	"fmt"

	"github.com/purlin-iac/purlin"

	corev1 "maps-infra/gen/kubernetes/core/v1"
	metav1 "maps-infra/gen/kubernetes/meta/v1"
)

func main() {
	purlin.Run(func(ctx *purlin.Context) error {
		for i := range %d {
			name, data := fmt.Sprintf(%q, i), purlin.StringMap{}
			for k := range %d {
				data[fmt.Sprintf(%q, k)] = purlin.String(fmt.Sprintf(%q, i, k))
			}
			metadata := &metav1.ObjectMetaArgs{Name: purlin.String(name), Namespace: purlin.String(%q)}
			if _, err := corev1.NewConfigMap(ctx, name, &corev1.ConfigMapArgs{Metadata: metadata, Data: data}); err != nil {
				return err
			}
		}
		return nil
	})
}
`

func purlin() tool {
	return tool{name: "Purlin", prepare: func(ctx context.Context, s *site, w workload) (driver, error) {
		c, err := s.newProject(ctx, w)
		if err != nil {
			return nil, err
		}
		return c.drive, errors.Join(
			c.setUp(ctx, "add --facts-only core/v1:ConfigMap"),
			c.write("main.go", fmt.Appendf(nil, purlinProgram, w.count, nameFormat, keys, keyFormat, valueFormat, w.namespace)))
	}}
}

// newProject returns Purlin in a new project.
func (s *site) newProject(ctx context.Context, w workload) (*command, error) {
	c, err := s.command(s.Purlin, w)
	if err != nil {
		return nil, err
	}
	c.env = append(c.env, "PURLIN_KEY_FILE="+filepath.Join(c.dir, "key.txt"))
	c.args, c.changes = map[step]string{create: "up --yes", plan: "preview --expect-no-changes", destroy: "destroy --yes"}, 2
	err = c.setUp(ctx, "new maps-infra")
	c.dir = filepath.Join(c.dir, "maps-infra")
	return c, err
}

func kubectl() tool {
	return tool{name: "kubectl", slow: true, prepare: func(ctx context.Context, s *site, w workload) (driver, error) {
		c, err := s.newKubectl(ctx, w, "maps.json")
		if err != nil {
			return nil, err
		}
		return c.drive, errors.Join(c.logVersion(ctx, s, "version"), c.write("maps.json", bytes.Join(w.manifests(), []byte("\n"))))
	}}
}

// newKubectl returns kubectl, set to work on a file or a folder.
func (s *site) newKubectl(ctx context.Context, w workload, path string) (*command, error) {
	program, err := findKubectl(ctx)
	if err != nil {
		return nil, err
	}
	c, err := s.command(program, w)
	if err != nil {
		return nil, err
	}
	c.env = append(c.env, "KUBERC=off", "KUBECACHEDIR="+filepath.Join(c.dir, "cache"))
	c.args, c.changes = map[step]string{
		create:  "apply --server-side -f " + path,
		plan:    "diff --server-side --force-conflicts -f " + path,
		destroy: "delete --wait=false -f " + path,
	}, 1
	return c, nil
}

func (c *command) logVersion(ctx context.Context, s *site, args string) error {
	usage, err := c.run(ctx, measure.Time, args)
	s.Logf("%s: %s", filepath.Base(c.program), strings.Join(strings.Fields(string(usage.Stdout)), " "))
	return err
}

const tofuProgram = `terraform {
  required_providers {
    kubernetes = { source = %q }
  }
}

provider "kubernetes" {
  config_path = %q
}

resource "kubernetes_config_map_v1" "map" {
  count = %d
  metadata {
    name      = format(%q, count.index)
    namespace = %q
  }
  data = { for k in range(%d) : format(%q, k) => format(%q, count.index, k) }
}
`

// tofuSettings name no way to a provider but the mirror, so nothing is downloaded.
const tofuSettings = `provider_installation {
  filesystem_mirror {
    path = %q
  }
}
`

func openTofu() tool {
	return tool{name: "OpenTofu", slow: true, prepare: func(ctx context.Context, s *site, w workload) (driver, error) {
		program, mirror, err := findTofu(ctx)
		if err != nil {
			return nil, err
		}
		c, err := s.command(program, w)
		if err != nil {
			return nil, err
		}
		c.env = append(c.env, "TF_CLI_CONFIG_FILE="+filepath.Join(c.dir, "settings.tfrc"), "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1")
		const flags = " -parallelism=64 -input=false -no-color"
		c.args, c.changes = map[step]string{
			create: "apply -auto-approve" + flags, plan: "plan -detailed-exitcode" + flags, destroy: "destroy -auto-approve" + flags,
		}, 2
		return c.drive, errors.Join(
			c.write("settings.tfrc", fmt.Appendf(nil, tofuSettings, mirror)),
			c.write("main.tf",
				fmt.Appendf(nil, tofuProgram, tofuProvider, s.kubeconfig, w.count, nameFormat, w.namespace, keys, keyFormat, valueFormat)),
			c.setUp(ctx, "init -input=false -no-color"),
			c.logVersion(ctx, s, "version"))
	}}
}
