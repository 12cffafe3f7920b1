// Package ortlib finds ONNX Runtime's shared library with [Find], or downloads it with [Fetch].
package ortlib

import "runtime"

// build is the library for one platform, and the places that publish it.
type build struct {
	version string
	// file is the library's name, and its name in the wheel and the release.
	file string
	// wheel is the Python package, node the npm package, and release the archive on GitHub. One without a checksum is
	// not published for the platform.
	wheel, node, release archive
}

// archive is a published file that holds the library.
type archive struct {
	// target is the publisher's name for the platform.
	target string
	sha256 string
	// size is zero if it is unknown.
	size int64
}

const (
	version    = "1.31.1"
	nodeSHA256 = "d7a3de2b1bba92614abc74af909cc0ba4f4dd5347735418794edeb58cfef2d22"
	nodeSize   = 115391311
)

// ownBuild returns the build for this platform, if Microsoft makes one.
func ownBuild() (build, bool) {
	b, isPublished := builds[runtime.GOOS+"/"+runtime.GOARCH]
	return b, isPublished
}

var builds = map[string]build{
	"linux/amd64": {
		version: version,
		file:    "libonnxruntime.so." + version,
		wheel: archive{
			target: "manylinux_2_28_x86_64",
			sha256: "1f3dea47f2f0e5117c2404cea7d21fd253ae7836a3bf167a501cdfbb2600d536",
			size:   23760988,
		},
		node: archive{"linux/x64/libonnxruntime.so.1", nodeSHA256, nodeSize},
		release: archive{
			target: "linux-x64-" + version + ".tgz",
			sha256: "c849e36a1ef3e22d4ff217b9d1ce4a3cf5b9467b975610913ae959ad5b16bdc9",
		},
	},
	"linux/arm64": {
		version: version,
		file:    "libonnxruntime.so." + version,
		wheel: archive{
			target: "manylinux_2_28_aarch64",
			sha256: "0b9a492176886992e0e875f06bc0367e333f5fff11711a2d642e18b02f3009cc",
			size:   21420803,
		},
		node: archive{"linux/arm64/libonnxruntime.so.1", nodeSHA256, nodeSize},
		release: archive{
			target: "linux-aarch64-" + version + ".tgz",
			sha256: "5317505e2da99be65f8e2775ba3c2afd6d2961fd78aba1bd8f56159f48820c78",
		},
	},
	"darwin/arm64": {
		version: version,
		file:    "libonnxruntime." + version + ".dylib",
		wheel: archive{
			target: "macosx_14_0_arm64",
			sha256: "96dd2564b10ea7153ad9c207e7cd8e5917cb3ba521e0e0a62ac03486fdc8d56c",
			size:   20882125,
		},
		node: archive{"darwin/arm64/libonnxruntime." + version + ".dylib", nodeSHA256, nodeSize},
		release: archive{
			target: "osx-arm64-" + version + ".tgz",
			sha256: "2e1344a1926ee50eb25b38153cb6992c3567515aef0e677a1a520a1798896d6f",
		},
	},
	"darwin/amd64": {
		version: "1.23.2", // This is the last release for Intel Macs.
		file:    "libonnxruntime.1.23.2.dylib",
		wheel: archive{
			target: "macosx_13_0_x86_64",
			sha256: "218295a8acae83905f6f1aed8cacb8e3eb3bd7513a13fe4ba3b2664a19fc4a6b",
			size:   19157705,
		},
	},
	"windows/amd64": {
		version: version,
		file:    "onnxruntime.dll",
		wheel: archive{
			target: "win_amd64",
			sha256: "ae8a9a351efda685cc59a66226cdefaa37a126c1d66872ca23a2de9425326130",
			size:   14888466,
		},
		node: archive{"win32/x64/onnxruntime.dll", nodeSHA256, nodeSize},
		release: archive{
			target: "win-x64-" + version + ".zip",
			sha256: "5869e26bb25314375f2d5ef1877e3ea06b1543d6c710e6e4a1ec2f7177ab4b2c",
		},
	},
	"windows/arm64": {
		version: version,
		file:    "onnxruntime.dll",
		wheel: archive{
			target: "win_arm64",
			sha256: "fe8b9ac1ae8e894e12c47ee82e4f6dfc1835768133687257866469fda80d0bf1",
			size:   14740724,
		},
		node: archive{"win32/arm64/onnxruntime.dll", nodeSHA256, nodeSize},
	},
}
