/**
 * Which Service gets which address.
 *
 * <p>The {@link dev.foghorn.core.allocate.Allocator} is told what the watches see, and answers with a
 * {@link dev.foghorn.core.allocate.Plan}: the status writes to make, and a typed reason for every outcome. Service
 * status is the only durable record. Four rules keep an address from moving or being given twice.
 *
 * <ol>
 *   <li><b>Holders come first.</b> A pass settles who keeps what before it gives anything out, so the order in which
 *       Services are heard of, after a restart or at any other time, cannot cost a holder its address.
 *   <li><b>Only the watch says what happened.</b> A write is conditional on the version it was planned from. Once the
 *       watch shows any later version, that write has either landed or never can. Until then the Service is not planned
 *       again. Replies play no part, so losing one changes nothing.
 *   <li><b>An address is claimed for as long as it might be in a status.</b> That covers both what the watch last showed
 *       and what an unsettled write would put there.
 *   <li><b>A predecessor's writes are voided first.</b> They may still be on their way: see {@link
 *       dev.foghorn.core.allocate.Fences}.
 * </ol>
 *
 * <p>A pass visits only the Services that changed and those that were waiting for what the change set free. Claims are
 * kept as runs of addresses, so neither the size of a pool nor how full it is bears on the cost of finding a free one.
 */
@NullMarked
package dev.foghorn.core.allocate;

import org.jspecify.annotations.NullMarked;
