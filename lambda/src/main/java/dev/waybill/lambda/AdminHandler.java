package dev.waybill.lambda;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Lambda's way in to {@link AdminFunction}. */
public final class AdminHandler implements RequestStreamHandler {
    private final RequestStreamHandler function = FunctionLoader.start("dev.waybill.lambda.AdminFunction");

    @Override
    public void handleRequest(InputStream event, OutputStream response, Context context) throws IOException {
        function.handleRequest(event, response, context);
    }
}
