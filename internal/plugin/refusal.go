package plugin

import (
	"bytes"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

// Refusal is an error that the plugin itself answered with, in a protocol whose replies have no room for one.
// Unlike a failure on the way, it tells the outcome of a write.
type Refusal struct{ Status *status.Status }

func (r *Refusal) Error() string { return r.Status.Message() }

// GRPCStatus lets package status see the code.
func (r *Refusal) GRPCStatus() *status.Status { return r.Status }

// refusalMark starts a reply that holds a refusal. No protobuf message starts with it.
var refusalMark = []byte{0}

// refusalIn returns the plugin's own error, or nil if the call failed on the way.
func (h housekeeping) refusalIn(err error, trailer metadata.MD) *Refusal {
	failure, ok := status.FromError(err)
	if !h.refuses || err == nil || !ok {
		return nil
	}
	cutShort := failure.Code() == codes.Canceled || failure.Code() == codes.DeadlineExceeded
	answered := failure.Code() == codes.Unknown || len(trailer) > 0
	if len(failure.Proto().GetDetails()) > 0 || answered && !cutShort {
		return &Refusal{failure}
	}
	return nil
}

func (r *Refusal) asReply() ([]byte, error) {
	return proto.MarshalOptions{}.MarshalAppend(bytes.Clone(refusalMark), r.Status.Proto())
}

// Decode reads the reply to a write into a message, or returns the Refusal that it holds.
func Decode(reply []byte, into proto.Message) error {
	encoded, refused := bytes.CutPrefix(reply, refusalMark)
	if !refused {
		return proto.Unmarshal(reply, into)
	}
	failure := status.New(codes.Unknown, "").Proto()
	if err := proto.Unmarshal(encoded, failure); err != nil {
		return err
	}
	return &Refusal{status.FromProto(failure)}
}
