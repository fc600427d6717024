package postgres

import (
	"context"
	"encoding/binary"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"
)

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
