"""The parts of the Recognise page that know the shared state."""
