package onnxfile

import (
	"encoding/binary"
	"iter"
	"slices"
	"strconv"
)

const (
	// pageSize aligns the tensors of the data file, which the runtime maps.
	pageSize = 4096
	// A smaller tensor stays in the graph, where shape inference can read it.
	leastExternal = 4 * pageSize
)

// Element is a type that a constant can hold.
type Element interface{ float32 | int8 | int64 }

// Constant adds a tensor to a graph.
func Constant[T Element](b *Builder, values []T, shape ...int) Value {
	return Stream(b, slices.Values([][]T{values}), shape...)
}

// Stream adds a tensor that comes in parts, and keeps none of a large one.
func Stream[T Element](b *Builder, parts iter.Seq[[]T], shape ...int) Value {
	name, element, size := b.newValue(), Int64, 8
	switch any(T(0)).(type) {
	case float32:
		element, size = Float32, 4
	case int8:
		element, size = Int8, 1
	}
	tensor := message{}.withText(tensorName, string(name)).withNumber(tensorElement, int(element))
	for _, n := range shape {
		tensor = tensor.withNumber(tensorDimension, n)
		size *= n
	}
	external := size >= leastExternal
	if external {
		b.write(make([]byte, -b.written&(pageSize-1)))
		for _, entry := range [][2]string{{"location", b.dataName}, {"offset", strconv.Itoa(b.written)}, {"length", strconv.Itoa(size)}} {
			tensor = tensor.withBytes(tensorExternal, message{}.withText(entryKey, entry[0]).withText(entryValue, entry[1]))
		}
	}
	var raw []byte
	for part := range parts {
		raw, _ = binary.Append(raw, binary.LittleEndian, part) // fails only for other types
		if external {
			b.write(raw)
			raw = raw[:0]
		}
	}
	if external {
		tensor = tensor.withNumber(tensorLocation, 1)
	} else {
		tensor = tensor.withBytes(tensorData, raw)
	}
	b.graph = b.graph.withBytes(graphInitializer, tensor)
	return name
}

func (b *Builder) write(data []byte) {
	if b.err == nil {
		_, b.err = b.data.Write(data)
	}
	b.written += len(data)
}
