package vector

// These set the shape of a graph.
const (
	// MinGraphRows is the number of distinct vectors from which a space gets a
	// graph. Fewer are scanned, exactly, in about the time of a walk.
	MinGraphRows = 1 << 14
	// layerRatio is how many times larger a layer is than the one above.
	layerRatio = 16
	// buildWidth is the width of the beam that looks for a new node's neighbours.
	buildWidth = 96
	// newLinks is the most links that a new node chooses. Its other places are for links back from later nodes.
	newLinks = 24
	// A batch of new nodes is at most 1/batchPart of the graph so far, because they cannot find each other.
	batchPart = 64
	// A graph's beam is widened until probeCount test queries find probeRecall of their probeDepth nearest rows.
	probeCount  = 100
	probeDepth  = 10
	probeRecall = 0.97
	// A growing graph is first tested when it has 1/firstTrialPart of its rows, and at least minTrialRows,
	// and again each time that it has doubled.
	firstTrialPart = 8
	minTrialRows   = MinGraphRows / 2
)

// These set the effort of a search.
const (
	// minWidth is the narrowest beam that a search chooses by itself.
	minWidth = 128
	// upperNarrowing is how many times narrower the beam is above the base.
	upperNarrowing = 16
	// maxBeam is the length at which keeping a beam sorted costs more than a scan.
	maxBeam = 4096
	// A walk scores about rowsPerWidth rows for each place in its beam, and each
	// costs as much as walkCost rows of a scan.
	rowsPerWidth = 12
	walkCost     = 3
	// errorSpread is how many standard deviations of the rounding error a chunk
	// may lie below the best and still be rescored.
	errorSpread = 4.0
)
