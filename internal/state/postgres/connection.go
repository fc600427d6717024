package postgres

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// statementTimeout is there because a server that vanishes may never answer.
	statementTimeout = 2 * time.Minute
	// closeTimeout is short, since the server cleans up by itself after a connection that just ends.
	closeTimeout = 5 * time.Second
)

// pool keeps at most one idle connection.
type pool struct {
	config *pgconn.Config

	mu     sync.Mutex
	idle   *pgconn.PgConn
	closed bool
}

// borrow lends work a connection, which work may keep. Work must be safe to repeat:
// the idle connection may have ended since its last use.
func (p *pool) borrow(ctx context.Context, work func(*pgconn.PgConn) (kept bool, err error)) error {
	for {
		conn, reused, err := p.take(ctx)
		if err != nil {
			return err
		}
		kept, err := work(conn)
		if err == nil {
			if !kept {
				p.give(conn)
			}
			return nil
		}
		stale := reused && conn.IsClosed() && ctx.Err() == nil
		hangUp(conn)
		if !stale {
			return err
		}
	}
}

func (p *pool) take(ctx context.Context) (conn *pgconn.PgConn, reused bool, err error) {
	p.mu.Lock()
	conn, closed := p.idle, p.closed
	p.idle = nil
	p.mu.Unlock()
	switch {
	case closed:
		return nil, false, errors.New("the state was used after it was closed; this is a bug in Purlin")
	case conn != nil:
		return conn, true, nil
	}
	conn, err = pgconn.ConnectConfig(ctx, p.config)
	return conn, false, err
}

func (p *pool) give(conn *pgconn.PgConn) {
	p.mu.Lock()
	if p.idle == nil && !p.closed {
		p.idle, conn = conn, nil
	}
	p.mu.Unlock()
	hangUp(conn)
}

func (p *pool) close() {
	p.mu.Lock()
	conn := p.idle
	p.idle, p.closed = nil, true
	p.mu.Unlock()
	hangUp(conn)
}

func hangUp(conn *pgconn.PgConn) {
	if conn != nil {
		ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
		defer cancel()
		_ = conn.Close(ctx) // it is closed either way
	}
}
