# A plain CPU image. Mount a bot at /bot, and a volume at /cache to keep the models between runs.
FROM python:3.11-slim

RUN pip install --no-cache-dir --index-url https://download.pytorch.org/whl/cpu torch==2.13.0
COPY . /src
RUN pip install --no-cache-dir /src \
    && useradd --create-home intentline \
    && install -d -o intentline /bot /cache

USER intentline
ENV INTENTLINE_CACHE=/cache/intentline HF_HOME=/cache/huggingface
WORKDIR /bot
EXPOSE 8080
ENTRYPOINT ["bot"]
CMD ["serve", "--host", "0.0.0.0"]
