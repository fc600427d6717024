# The types that match recordings of the real service. TestRecordings checks this list.
{}
