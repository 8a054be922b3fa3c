package dev.waybill.lambda;

import dev.waybill.core.access.Caller;
import dev.waybill.core.audit.AuditEvent;
import dev.waybill.protocol.Refusal;
import dev.waybill.protocol.ResolveRequest;
import java.time.Instant;

/** Loads the code for JSON on another core, while a starting function reads its manifest. */
final class HeadStart extends Thread {
    HeadStart() {
        super("waybill-head-start");
    }

    @Override
    public void run() {
        ResolveRequest request = ResolveRequest.fromJson(
                ResolveRequest.builder("sample", "sample", "sample").build().toJson());
        AuditEvent.refusedResolution(Caller.ANYONE, request, Refusal.notFound(""))
                .toLine(Instant.EPOCH, "");
    }
}
