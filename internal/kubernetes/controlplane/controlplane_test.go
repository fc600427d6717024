package controlplane_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
)

const holdVariable = "PURLIN_TEST_HOLD_CLUSTER"

func TestMain(m *testing.M) {
	if dir := os.Getenv(holdVariable); dir != "" {
		hold(dir)
	}
	os.Exit(m.Run())
}

// hold is the process that a test kills: it prints its cluster's address and waits.
func hold(dir string) {
	cluster, err := controlplane.Start(context.Background(), controlplane.Options{Dir: dir})
	if err != nil {
		panic(err)
	}
	fmt.Println(cluster.URL())
	_, _ = io.Copy(io.Discard, os.Stdin)
	os.Exit(1)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listening(url string) bool {
	connection, err := net.Dial("tcp", strings.TrimPrefix(strings.TrimSpace(url), "https://"))
	if err == nil {
		connection.Close()
	}
	return err == nil
}

func TestDataOutlivesAStopAndAKill(t *testing.T) {
	const secrets, canary = "/api/v1/namespaces/default/secrets", "canary-in-etcd"
	dir := t.TempDir()
	first, err := controlplane.Start(t.Context(), controlplane.Options{Dir: dir})
	must(t, err)
	t.Cleanup(func() { must(t, first.Stop()) })
	status, made := controlplanetest.Do(t, first, "POST", secrets, `{"metadata":{"name":"kept"},"stringData":{"k":"`+canary+`"}}`)
	if status != http.StatusCreated {
		t.Fatal(made)
	}

	waiting, giveUp := context.WithCancel(t.Context())
	_, err = controlplane.Start(waiting, controlplane.Options{Dir: dir, Progress: func(string) { giveUp() }})
	if !errors.Is(err, context.Canceled) || !listening(first.URL()) {
		t.Fatalf("a second start on the same folder must wait for the first: %v", err)
	}
	if must(t, first.Stop()); listening(first.URL()) {
		t.Fatal("the API server outlived Stop")
	}

	killHolder(t, dir)

	// etcd locks its files, so this start also shows that the last etcd is dead.
	last, err := controlplane.Start(t.Context(), controlplane.Options{Dir: dir})
	must(t, err)
	t.Cleanup(func() { must(t, last.Stop()) })
	if _, kept := controlplanetest.Do(t, last, "GET", secrets+"/kept", ""); kept.String() != made.String() {
		t.Errorf("got %s, want %s", kept, made)
	}
	must(t, last.Stop())
	must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(canary)) {
			t.Errorf("%s holds a secret in clear", path)
		}
		return err
	}))
}

func killHolder(t *testing.T, dir string) {
	holder := exec.Command(os.Args[0])
	holder.Env, holder.Stderr = append(os.Environ(), holdVariable+"="+dir), os.Stderr
	_, err := holder.StdinPipe()
	must(t, err)
	stdout, err := holder.StdoutPipe()
	must(t, err)
	must(t, holder.Start())
	url, err := bufio.NewReader(stdout).ReadString('\n')
	must(t, err)
	if !listening(url) {
		t.Fatalf("nothing listens at %s", url)
	}
	must(t, holder.Process.Kill())
	_ = holder.Wait()
	for deadline := time.Now().Add(time.Minute); listening(url); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the API server outlived its parent")
		}
	}
}
