"""From a link to a `ViewSpec`: its parameters, its calls, and the request that evaluates them."""
