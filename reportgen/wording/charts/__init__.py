"""Results' plot data -> descriptions of charts, with their labels and units."""
