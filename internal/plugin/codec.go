package plugin

import (
	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
)

// codec turns a call's messages into the bytes that the keeper carries, and back.
type codec interface {
	Marshal(message any) ([]byte, error)
	Unmarshal(data []byte, message any) error
}

// codecOf returns the one that gRPC would use for a call with these options.
func codecOf(opts []grpc.CallOption) codec {
	for _, opt := range opts {
		switch forced := opt.(type) {
		case grpc.ForceCodecCallOption:
			return forced.Codec
		case grpc.ForceCodecV2CallOption:
			return flatCodec{forced.CodecV2}
		}
	}
	return flatCodec{encoding.GetCodecV2(proto.Name)}
}

type flatCodec struct{ inner encoding.CodecV2 }

func (c flatCodec) Marshal(message any) ([]byte, error) {
	buffers, err := c.inner.Marshal(message)
	defer buffers.Free()
	return buffers.Materialize(), err
}

func (c flatCodec) Unmarshal(data []byte, message any) error {
	return c.inner.Unmarshal(mem.BufferSlice{mem.SliceBuffer(data)}, message)
}

// rawCodec passes on messages that are encoded already, each a *[]byte.
type rawCodec struct{}

func (rawCodec) Name() string                        { return proto.Name }
func (rawCodec) Marshal(message any) ([]byte, error) { return *message.(*[]byte), nil }

func (rawCodec) Unmarshal(data []byte, message any) error {
	*message.(*[]byte) = data
	return nil
}
