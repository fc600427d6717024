package postgres

import (
	"context"
	"encoding/binary"
	"errors"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// statementTimeout is there because a server that vanishes may never answer.
	statementTimeout = 2 * time.Minute
	// closeTimeout is short, since the server cleans up by itself after a connection that just ends.
	closeTimeout = 5 * time.Second
)

// borrow lends work a connection, which work may keep. Work must be safe to repeat:
// the idle connection may have ended since its last use.
func (s *Store) borrow(ctx context.Context, work func(*pgconn.PgConn) (kept bool, err error)) error {
	for {
		conn, reused, err := s.take(ctx)
		if err != nil {
			return err
		}
		kept, err := work(conn)
		if err == nil {
			if !kept {
				s.give(conn)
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

func (s *Store) take(ctx context.Context) (conn *pgconn.PgConn, reused bool, err error) {
	s.mu.Lock()
	conn, closed := s.idle, s.closed
	s.idle = nil
	s.mu.Unlock()
	switch {
	case closed:
		return nil, false, errors.New("the state was used after it was closed; this is a bug in Purlin")
	case conn != nil:
		return conn, true, nil
	}
	conn, err = pgconn.ConnectConfig(ctx, s.config)
	return conn, false, err
}

func (s *Store) give(conn *pgconn.PgConn) {
	s.mu.Lock()
	if s.idle == nil && !s.closed {
		s.idle, conn = conn, nil
	}
	s.mu.Unlock()
	hangUp(conn)
}

// Close implements state.Store. A lock has its own connection, which Unlock ends.
func (s *Store) Close() error {
	s.mu.Lock()
	conn := s.idle
	s.idle, s.closed = nil, true
	s.mu.Unlock()
	hangUp(conn)
	return nil
}

func hangUp(conn *pgconn.PgConn) {
	if conn != nil {
		ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
		defer cancel()
		_ = conn.Close(ctx) // it is closed either way
	}
}

// row holds text and bytea columns only, whose binary form is their bytes.
type row = [][]byte

// argument is a statement's parameter, in one of the protocol's two formats.
type argument struct {
	data   []byte
	format int16
}

const binaryFormat = 1

func text(s string) argument     { return argument{data: []byte(s)} }
func number(n int64) argument    { return text(strconv.FormatInt(n, 10)) }
func bytea(data []byte) argument { return argument{data, binaryFormat} } // nil is NULL

// The ids of the types that arrays hold.
const (
	byteaType  = 17
	bigintType = 20
)

func array[Item ~[]byte](itemType uint32, items []Item) argument {
	var data []byte
	const dimensions, hasNulls, firstIndex = 1, 0, 1
	for _, word := range []uint32{dimensions, hasNulls, itemType, uint32(len(items)), firstIndex} {
		data = binary.BigEndian.AppendUint32(data, word)
	}
	for _, item := range items {
		data = append(binary.BigEndian.AppendUint32(data, uint32(len(item))), item...)
	}
	return argument{data, binaryFormat}
}

func split(args []argument) (values [][]byte, formats []int16) {
	for _, arg := range args {
		values, formats = append(values, arg.data), append(formats, arg.format)
	}
	return values, formats
}

// query runs a statement as a transaction of its own, in one round trip.
func query(ctx context.Context, conn *pgconn.PgConn, sql string, args ...argument) ([]row, error) {
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	values, formats := split(args)
	result := conn.ExecParams(ctx, sql, values, nil, formats, []int16{binaryFormat}).Read()
	if result.Err != nil {
		return nil, &statementError{result.Err}
	}
	return result.Rows, nil
}
