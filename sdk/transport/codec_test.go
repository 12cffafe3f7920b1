package transport

import (
	"bytes"
	"testing"

	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// FuzzCodec holds the short cut to what protobuf itself does.
func FuzzCodec(f *testing.F) {
	seeds := []string{"", "\x0a\x02hi", "\x10\x05\x0a\x01a\x0a\x01b\x1a\x01c", "\x08\x01", "\x0a\x09short"}
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var theirs wrapperspb.BytesValue
		encoded, err := newCodec().Marshal(new(bytesValue(data)))
		if err != nil || proto.Unmarshal(encoded.Materialize(), &theirs) != nil || !bytes.Equal(theirs.Value, data) {
			t.Errorf("protobuf read %q as %q (%v)", data, theirs.Value, err)
		}

		var ours bytesValue
		err = newCodec().Unmarshal(mem.BufferSlice{mem.SliceBuffer(data)}, &ours)
		if proto.Unmarshal(data, &theirs) == nil && (err != nil || !bytes.Equal(ours, theirs.Value)) {
			t.Errorf("%q was read as %q (%v), and by protobuf as %q", data, ours, err, theirs.Value)
		}
	})
}
