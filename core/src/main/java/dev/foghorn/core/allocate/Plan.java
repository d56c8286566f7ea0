package dev.foghorn.core.allocate;

import dev.foghorn.core.cluster.Service;
import java.util.List;

/**
 * What one pass found.
 *
 * @param decisions for the Services that it visited. Each that {@linkplain Decision#needsWrite needs a write} is given
 *     once, and must be sent until the server accepts it or finds its version out of date.
 * @param fences Services to give the {@link Service#FENCE_ANNOTATION}, on the same terms
 * @param landed earlier decisions that the watch has now shown to be written
 * @param gone Services that were deleted or are no longer ours
 */
public record Plan(List<Decision> decisions, List<Service> fences, List<Decision> landed, List<Service> gone) {}
