// Package postgrestest gives a test a real PostgreSQL server on a free loopback port,
// which ends with the test or its process. If none can be had, the test fails.
package postgrestest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// Password is that of the server's superuser, for tests to search output for.
const Password = "canary-postgres-password"

// patience only bounds a test that would otherwise hang.
const patience = 2 * time.Minute

// Server is a running server. Its default is not to wait for the log at a commit, so a
// client that does not ask for that loses writes at a Restart.
type Server struct {
	t        testing.TB
	bin, dir string
	port     int
	lifeline io.Closer
	exited   chan struct{}
}

// Start starts a server with an empty database.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{t: t}
	var err error
	s.bin, err = locate()
	s.must(err)
	s.dir, err = os.MkdirTemp("", "purlin-postgres-") // another user cannot enter t.TempDir
	s.must(err)
	t.Cleanup(func() {
		s.Stop()
		s.must(os.RemoveAll(s.dir))
	})
	s.must(s.initialise())
	for range 3 { // another process may take the port first
		s.port, err = freePort()
		s.must(err)
		err = s.launch()
		if err == nil {
			break
		}
	}
	s.must(err)
	return s
}

func (s *Server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("PostgreSQL: %v", err)
	}
}

// URL leads the superuser to the server's first database.
func (s *Server) URL() string { return s.url("postgres") }

func (s *Server) url(database string) string {
	return fmt.Sprintf("postgres://admin:%s@127.0.0.1:%d/%s?sslmode=disable", Password, s.port, database)
}

// NewDatabase makes another empty database, and returns its URL.
func (s *Server) NewDatabase(t testing.TB) string {
	t.Helper()
	name := "db" + strings.ToLower(rand.Text())
	Exec(t, s.URL(), "CREATE DATABASE "+name)
	return s.url(name)
}

// Reader returns a URL like the superuser's, for a new role that may only read.
func Reader(t testing.TB, url string) string {
	t.Helper()
	name := "reader" + strings.ToLower(rand.Text())
	Exec(t, url, fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD '%s' IN ROLE pg_read_all_data", name, Password))
	return strings.Replace(url, "//admin:", "//"+name+":", 1)
}

// Exec runs statements, and returns the first column of the last one's rows.
func Exec(t testing.TB, url, sql string) (column []string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	conn, err := pgconn.Connect(ctx, url+"&synchronous_commit=on")
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(ctx)
	results, err := conn.Exec(ctx, sql).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range results[len(results)-1].Rows {
		column = append(column, string(row[0]))
	}
	return column
}

// Stop ends the server as a crash would, with no checkpoint.
func (s *Server) Stop() {
	if s.lifeline != nil {
		s.lifeline.Close()
		<-s.exited
		s.lifeline = nil
	}
}

// Restart stops the server if it runs, and returns once it serves again on its port.
func (s *Server) Restart() {
	s.t.Helper()
	s.Stop()
	s.must(s.launch())
}

func (s *Server) initialise() error {
	passwordFile := filepath.Join(s.dir, "password")
	if err := os.WriteFile(passwordFile, []byte(Password), 0o644); err != nil {
		return err
	}
	cmd := exec.Command(filepath.Join(s.bin, "initdb"), "--pgdata=data", "--username=admin", "--pwfile="+passwordFile,
		"--auth=scram-sha-256", "--encoding=UTF8", "--locale=C", "--no-sync", "--wal-segsize=1")
	if err := confine(cmd, s.dir); err != nil {
		return err
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}
	return nil
}

// tied becomes the server, and leaves a watcher that stops it once the pipe that only
// this process holds is closed.
const tied = `exec 3<&0; (read line <&3; kill -QUIT $$) & exec "$@"`

func (s *Server) launch() error {
	log, err := os.Create(filepath.Join(s.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command("sh", "-c", tied, "sh", filepath.Join(s.bin, "postgres"), "-D", "data", "-p", strconv.Itoa(s.port),
		"--listen_addresses=127.0.0.1", "--unix_socket_directories=", "--shared_buffers=16MB", "--autovacuum=off",
		"--fsync=off", "--synchronous_commit=off", "--wal_writer_delay=10s")
	cmd.Stdout, cmd.Stderr = log, log
	if err := confine(cmd, s.dir); err != nil {
		return err
	}
	lifeline, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	s.lifeline, s.exited = lifeline, exited
	go func() {
		_ = cmd.Wait() // the log says why
		close(exited)
	}()
	if err := s.await(); err != nil {
		output, _ := os.ReadFile(log.Name())
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
}

// await reads the server's own word that it is ready, as the port may be another's.
func (s *Server) await() error {
	for deadline := time.After(patience); ; {
		if status, _ := os.ReadFile(filepath.Join(s.dir, "data", "postmaster.pid")); strings.Contains(string(status), "\nready") {
			return nil
		}
		select {
		case <-s.exited:
			return errors.New("the server exited")
		case <-deadline:
			return errors.New("the server was not ready in time")
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func freePort() (int, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil
}
